/* Solves the lines of standard input in batches, and answers as `ninefold solve` does.
 *
 *     cc solve.c $(pkg-config --cflags --libs ninefold) -o solve
 */
#include <ninefold.h>
#include <stdio.h>
#include <string.h>

enum { BATCH = 1024 };

static uint8_t puzzles[BATCH][NINEFOLD_CELLS], solutions[BATCH][NINEFOLD_CELLS];
static NinefoldOutcome outcomes[BATCH];

/* It passes over empty lines and comments. The library refuses a cell that is no digit. */
static size_t read_batch(void) {
    char line[1024];
    size_t count = 0;
    while (count < BATCH && fgets(line, sizeof line, stdin)) {
        size_t length = strcspn(line, "\r\n");
        if (length == 0 || line[0] == '#') continue;
        for (size_t cell = 0; cell < NINEFOLD_CELLS; cell++) {
            char symbol = length == NINEFOLD_CELLS ? line[cell] : '?';
            puzzles[count][cell] = symbol == '.' ? 0 : (uint8_t)(symbol - '0');
        }
        count++;
    }
    return count;
}

static void print_answer(const uint8_t *solution, NinefoldStatus status) {
    if (status == NINEFOLD_STATUS_UNIQUE) {
        for (size_t cell = 0; cell < NINEFOLD_CELLS; cell++) putchar('0' + solution[cell]);
        putchar('\n');
    } else {
        puts(status == NINEFOLD_STATUS_MULTIPLE ? "MULTIPLE SOLUTIONS" : "NO SOLUTION");
    }
}

int main(void) {
    NinefoldSolver *solver;
    NinefoldError error = ninefold_solver_new("auto", &solver);
    size_t count;
    while (!error && (count = read_batch()) > 0) {
        error = ninefold_solve_batch(solver, puzzles[0], count, solutions[0], outcomes);
        for (size_t i = 0; !error && i < count; i++) print_answer(solutions[i], outcomes[i].status);
    }
    if (error) fprintf(stderr, "%s\n", ninefold_error_message());
    ninefold_solver_free(solver);
    return error ? 1 : 0;
}
