/* A small contestant for `ninefold bench --library`.
 *
 *     cc -O2 -shared -fPIC examples/library.c -o target/libexample.so
 *     ninefold bench datasets/easy.txt --library example=target/libexample.so:solve
 */
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct search {
    char grid[81];
    unsigned used[27]; /* The digits in each row, column and box, one bit each. */
    size_t found, limit, guesses;
    char *solution;
};

static unsigned candidates(const struct search *s, int cell) {
    int row = cell / 9, column = cell % 9;
    return 0x1ffu & ~(s->used[row] | s->used[9 + column] | s->used[18 + row / 3 * 3 + column / 3]);
}

static void toggle(struct search *s, int cell, unsigned digit) {
    int row = cell / 9, column = cell % 9;
    s->used[row] ^= digit;
    s->used[9 + column] ^= digit;
    s->used[18 + row / 3 * 3 + column / 3] ^= digit;
}

static void explore(struct search *s) {
    int best = -1, fewest = 10;
    for (int cell = 0; cell < 81 && fewest > 1; cell++) {
        int count = s->grid[cell] == '.' ? __builtin_popcount(candidates(s, cell)) : 10;
        if (count < fewest) {
            best = cell;
            fewest = count;
        }
    }
    if (best < 0) {
        if (s->found++ == 0) memcpy(s->solution, s->grid, 81);
        return;
    }
    for (unsigned left = candidates(s, best); left && s->found < s->limit; left &= left - 1) {
        int digit = __builtin_ctz(left);
        s->guesses += (left & (left - 1)) != 0;
        s->grid[best] = (char)('1' + digit);
        toggle(s, best, 1u << digit);
        explore(s);
        toggle(s, best, 1u << digit);
    }
    s->grid[best] = '.';
}

/* Returns the number of solutions, counting no further than `limit`. */
size_t solve(const char *puzzle, size_t limit, uint32_t config, char *solution, size_t *guesses) {
    struct search s = {.limit = limit, .solution = solution};
    (void)config;
    *guesses = 0;
    memcpy(s.grid, puzzle, 81);
    for (int cell = 0; cell < 81; cell++) {
        if (puzzle[cell] == '.') continue;
        unsigned digit = 1u << (puzzle[cell] - '1');
        if (!(candidates(&s, cell) & digit)) return 0;
        toggle(&s, cell, digit);
    }
    explore(&s);
    *guesses = s.guesses;
    return s.found;
}
