/* The example library, with one fault planted in each function. */
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "../../examples/library.c"

#define FAULTY(name, result)                                                                    \
    size_t name(const char *puzzle, size_t limit, uint32_t config, char *solution, size_t *n) { \
        size_t found = solve(puzzle, limit, config, solution, n);                               \
        return (void)found, (result);                                                           \
    }

FAULTY(crashes, (raise(SIGSEGV), found))
FAULTY(hangs, (pause(), found))
FAULTY(chatters, (puts("solving"), fflush(stdout), found))
FAULTY(spoils, (solution[0] = solution[1], found))
FAULTY(always_unique, found > 0)
