/* What the header promises. Inputs are on the heap, so that valgrind sees a read past their end. */
#define _POSIX_C_SOURCE 200809L
#include <assert.h>
#include <ninefold.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const char PUZZLE[] =
    "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79";
static const char SOLUTION[] =
    "534678912672195348198342567859761423426853791713924856961537284287419635345286179";
static const char TWO_SOLUTIONS[] =
    "53467891267219534819834256785976.42.42685.79.713924856961537284287419635345286179";
static const char CLASH[] =
    "55...............................................................................";
static const char NO_SOLUTION[] =
    "12345678.........9...............................................................";
static const char EMPTY[] =
    ".................................................................................";

static void digits_of(const char *text, uint8_t *digits) {
    for (int cell = 0; cell < 81; cell++) digits[cell] = text[cell] == '.' ? 0 : text[cell] - '0';
}

static int message_has(const char *part) { return strstr(ninefold_error_message(), part) != NULL; }

static NinefoldSolver *new_solver(const char *strategy) {
    NinefoldSolver *solver = NULL;
    assert(ninefold_solver_new(strategy, &solver) == NINEFOLD_ERROR_NONE);
    return solver;
}

static NinefoldOutcome outcome_of(NinefoldSolver *solver, const char *text) {
    uint8_t puzzle[81], solution[81];
    NinefoldOutcome outcome;
    digits_of(text, puzzle);
    assert(ninefold_solve_batch(solver, puzzle, 1, solution, &outcome) == NINEFOLD_ERROR_NONE);
    return outcome;
}

static void a_batch_gets_each_verdict_in_order(const char *strategy, size_t threads) {
    enum { COUNT = 203 };
    const char *const texts[] = {PUZZLE, TWO_SOLUTIONS, NO_SOLUTION, CLASH};
    const NinefoldStatus statuses[] = {NINEFOLD_STATUS_UNIQUE, NINEFOLD_STATUS_MULTIPLE,
                                       NINEFOLD_STATUS_NO_SOLUTION, NINEFOLD_STATUS_CONFLICT};
    const uint64_t counts[] = {1, 2, 0, 0};
    uint8_t *puzzles = malloc(COUNT * 81), *solutions = malloc(COUNT * 81), expected[81];
    NinefoldOutcome *outcomes = malloc(COUNT * sizeof *outcomes);
    NinefoldSolver *solver = new_solver(strategy);
    assert(puzzles && solutions && outcomes);
    for (int i = 0; i < COUNT; i++) digits_of(texts[i % 4], puzzles + 81 * i);

    assert(ninefold_solver_set_threads(solver, threads) == NINEFOLD_ERROR_NONE);
    assert(ninefold_solve_batch(solver, puzzles, COUNT, solutions, outcomes) == NINEFOLD_ERROR_NONE);
    for (int i = 0; i < COUNT; i++) {
        digits_of(i % 4 == 0 ? SOLUTION : EMPTY, expected);
        assert(outcomes[i].status == statuses[i % 4] && outcomes[i].count == counts[i % 4]);
        assert(memcmp(solutions + 81 * i, expected, 81) == 0);
    }
    ninefold_solver_free(solver);
    free(puzzles);
    free(solutions);
    free(outcomes);
}

static void limits_and_budgets_hold(void) {
    NinefoldSolver *solver = new_solver("auto");
    assert(ninefold_solver_set_limit(solver, 1) == NINEFOLD_ERROR_NONE);
    assert(outcome_of(solver, EMPTY).status == NINEFOLD_STATUS_SOLVED);
    assert(ninefold_solver_set_limit(solver, 500) == NINEFOLD_ERROR_NONE);
    assert(ninefold_solver_set_limit(solver, 0) == NINEFOLD_ERROR_BAD_ARGUMENT);
    assert(outcome_of(solver, EMPTY).count == 500);
    assert(ninefold_solver_set_limit(solver, UINT64_MAX) == NINEFOLD_ERROR_NONE);
    assert(outcome_of(solver, TWO_SOLUTIONS).count == 2);
    assert(ninefold_solver_set_budget(solver, 100, 0) == NINEFOLD_ERROR_NONE);
    assert(outcome_of(solver, EMPTY).status == NINEFOLD_STATUS_LIMIT_REACHED);
    assert(ninefold_solver_set_budget(solver, 0, 1000000) == NINEFOLD_ERROR_NONE);
    assert(outcome_of(solver, EMPTY).status == NINEFOLD_STATUS_LIMIT_REACHED);
    ninefold_solver_free(solver);
}

static void bad_arguments_are_errors_that_write_nothing(void) {
    uint8_t puzzles[162] = {0}, solutions[162] = {7};
    NinefoldOutcome outcomes[2];
    NinefoldSolver *solver = new_solver("auto"), *other = solver;

    assert(ninefold_solver_new("magic", &other) == NINEFOLD_ERROR_BAD_ARGUMENT);
    assert(other == NULL && message_has("magic"));
    assert(ninefold_solver_new(NULL, &other) == NINEFOLD_ERROR_NULL_POINTER);
    assert(ninefold_solver_new("auto", NULL) == NINEFOLD_ERROR_NULL_POINTER);
    assert(ninefold_solver_set_limit(NULL, 1) == NINEFOLD_ERROR_NULL_POINTER);
    assert(ninefold_solver_set_budget(NULL, 1, 1) == NINEFOLD_ERROR_NULL_POINTER);
    assert(ninefold_solver_set_threads(NULL, 1) == NINEFOLD_ERROR_NULL_POINTER);

    const NinefoldError is_null = NINEFOLD_ERROR_NULL_POINTER, is_bad = NINEFOLD_ERROR_BAD_ARGUMENT;
    assert(ninefold_solve_batch(NULL, puzzles, 2, solutions, outcomes) == is_null);
    assert(ninefold_solve_batch(solver, NULL, 2, solutions, outcomes) == is_null);
    assert(ninefold_solve_batch(solver, puzzles, 2, NULL, outcomes) == is_null);
    assert(ninefold_solve_batch(solver, puzzles, 2, solutions, NULL) == is_null);
    assert(message_has("outcomes is null"));
    assert(ninefold_solve_batch(solver, puzzles, 2, puzzles, outcomes) == is_bad);
    assert(ninefold_solve_batch(solver, puzzles, SIZE_MAX, solutions, outcomes) == is_bad);

    puzzles[81 + 10] = 10;
    assert(ninefold_solve_batch(solver, puzzles, 2, solutions, outcomes) == NINEFOLD_ERROR_BAD_CELL);
    assert(message_has("10") && solutions[0] == 7);

    assert(ninefold_solve_batch(solver, NULL, 0, NULL, NULL) == NINEFOLD_ERROR_NONE);
    assert(*ninefold_error_message() == 0);
    ninefold_solver_free(solver);
    ninefold_solver_free(NULL);
}

static size_t count_of(const char *text, size_t limit, char *solution) {
    char *input = strdup(text);
    size_t guesses = SIZE_MAX, count = ninefold_solve_one(input, limit, 0, solution, &guesses);
    assert(guesses != SIZE_MAX);
    free(input);
    return count;
}

static void *one_puzzle_follows_the_contract_of_tdoku(void *unused) {
    char solution[82], line[731] = {0};
    memset(solution, '!', sizeof solution);
    assert(count_of(PUZZLE, 1, solution) == 1);
    assert(memcmp(solution, SOLUTION, 81) == 0 && solution[81] == '!');
    assert(count_of(PUZZLE, 2, NULL) == 1);
    assert(count_of(TWO_SOLUTIONS, 1, solution) == 1);
    assert(count_of(TWO_SOLUTIONS, 100, solution) == 2);
    assert(count_of(TWO_SOLUTIONS, 0, solution) == 2 && count_of(PUZZLE, 0, NULL) == 1);
    assert(count_of(EMPTY, 1000, solution) == 1000);
    assert(count_of(CLASH, 2, solution) == 0 && *ninefold_error_message() == 0);
    assert(ninefold_solve_one(PUZZLE, 1, 0, solution, NULL) == 1);

    memcpy(line, PUZZLE, 81);
    strcpy(line + 81, "\n5");
    assert(count_of(line, 2, solution) == 1);

    for (int at = 0; at < 729; at++) {
        char clue = PUZZLE[at / 9], digit = '1' + at % 9;
        line[at] = clue == '.' || clue == digit ? digit : '.';
    }
    memset(solution, '!', sizeof solution);
    assert(count_of(line, 1, solution) == 1);
    assert(memcmp(solution, SOLUTION, 81) == 0 && solution[81] == '!');

    line[0] = '2';
    assert(count_of(line, 1, solution) == 0 && message_has("input[0] is '2'"));
    line[500] = 0;
    assert(count_of(line, 1, solution) == 0 && message_has("500 characters"));
    strcpy(line, PUZZLE);
    line[40] = 'x';
    assert(count_of(line, 1, solution) == 0 && message_has("input[40] is 'x'"));
    assert(count_of("123", 1, solution) == 0 && message_has("3 characters"));
    assert(count_of(PUZZLE, 1, NULL) == 0 && message_has("solution is null"));
    assert(ninefold_solve_one(NULL, 1, 0, solution, NULL) == 0 && message_has("input is null"));
    return unused;
}

static void threads_may_call_at_once(void) {
    pthread_t threads[3];
    for (int i = 0; i < 3; i++) {
        assert(pthread_create(&threads[i], NULL, one_puzzle_follows_the_contract_of_tdoku, NULL) == 0);
    }
    for (int i = 0; i < 3; i++) assert(pthread_join(threads[i], NULL) == 0);
}

static void a_forked_child_can_use_threads(void) {
    int status;
    pid_t child = fork();
    if (child == 0) {
        alarm(60);
        a_batch_gets_each_verdict_in_order("auto", 2);
        _exit(0);
    }
    assert(waitpid(child, &status, 0) == child && status == 0);
}

int main(void) {
    a_batch_gets_each_verdict_in_order("auto", 1);
    a_batch_gets_each_verdict_in_order("auto", 0);
    a_batch_gets_each_verdict_in_order("dlx", 2);
    limits_and_budgets_hold();
    bad_arguments_are_errors_that_write_nothing();
    one_puzzle_follows_the_contract_of_tdoku(NULL);
    threads_may_call_at_once();
    a_forked_child_can_use_threads();
    return 0;
}
