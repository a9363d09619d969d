/* The example library, with one fault planted in each function. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "../../examples/library.c"

#define FAULTY(name, result)                                                                    \
    size_t name(const char *puzzle, size_t limit, uint32_t config, char *solution, size_t *n) { \
        size_t found = solve(puzzle, limit, config, solution, n);                               \
        return (void)found, (result);                                                           \
    }

/* Whether this is the puzzle in $PLANTED. */
static int is_planted(const char *puzzle) {
    const char *planted = getenv("PLANTED");
    return planted && strcmp(puzzle, planted) == 0;
}

FAULTY(crashes_once, is_planted(puzzle) ? (raise(SIGILL), found) : found)
FAULTY(hangs_once, is_planted(puzzle) ? (pause(), found) : found)
FAULTY(errs_once, is_planted(puzzle) ? 0 : found)
FAULTY(only_counts, (memset(solution, '?', 81), found))
FAULTY(miscounts, (memset(solution, '?', 81), found > 0))
FAULTY(crashes, (raise(SIGSEGV), found))
FAULTY(hangs, (pause(), found))
FAULTY(chatters, (puts("solving"), fflush(stdout), found))
FAULTY(spoils, (solution[0] = solution[1], found))
FAULTY(always_unique, found > 0)

/* Its first call with another limit is slow, as if its caches were cold. */
size_t starts_cold(const char *puzzle, size_t limit, uint32_t config, char *solution, size_t *n) {
    static size_t last_limit;
    if (limit != last_limit) usleep(50000);
    last_limit = limit;
    return solve(puzzle, limit, config, solution, n);
}

FAULTY(needs_config_7, config == 7 ? found : 0)
FAULTY(counts_nothing, (*n = SIZE_MAX, found))

/* It crashes on the 30th puzzle of a process, whichever that is, and first leaves it in a file. */
size_t crashes_late(const char *puzzle, size_t limit, uint32_t config, char *solution, size_t *n) {
    static int calls;
    if (++calls == 30) {
        FILE *file = fopen("last-puzzle", "w");
        if (file) {
            fputs(puzzle, file);
            fclose(file);
        }
        raise(SIGILL);
    }
    return solve(puzzle, limit, config, solution, n);
}

/* It solves every 20th puzzle twice. */
size_t works_more(const char *puzzle, size_t limit, uint32_t config, char *solution, size_t *n) {
    static int calls;
    if (++calls % 20 == 0) solve(puzzle, limit, config, solution, n);
    return solve(puzzle, limit, config, solution, n);
}

size_t stops_at_first(const char *puzzle, size_t limit, uint32_t config, char *solution, size_t *n) {
    (void)limit;
    return solve(puzzle, 1, config, solution, n);
}
