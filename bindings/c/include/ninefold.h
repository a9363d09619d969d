/* The C library of ninefold. Made by cbindgen from bindings/c/src: change that, and not this. */

#ifndef NINEFOLD_H
#define NINEFOLD_H

#include <stddef.h>
#include <stdint.h>

/**
 * The cells of a grid, and so the bytes of each puzzle and each solution in a batch.
 */
#define NINEFOLD_CELLS 81

/**
 * What a call returns. A later version may add codes.
 */
typedef enum {
  /**
   * The call succeeded.
   */
  NINEFOLD_ERROR_NONE = 0,
  /**
   * A pointer is null.
   */
  NINEFOLD_ERROR_NULL_POINTER = 1,
  /**
   * A cell is neither a digit nor a blank.
   */
  NINEFOLD_ERROR_BAD_CELL = 2,
  /**
   * The strategy is unknown, a number is out of range, or two arrays overlap.
   */
  NINEFOLD_ERROR_BAD_ARGUMENT = 3,
  /**
   * The system would not start the threads.
   */
  NINEFOLD_ERROR_SYSTEM = 4,
  /**
   * The library has a bug. Please report it, with the message.
   */
  NINEFOLD_ERROR_INTERNAL = 5,
} NinefoldError;

/**
 * The verdict on a puzzle. A later version may add verdicts.
 */
typedef enum {
  /**
   * Exactly one solution.
   */
  NINEFOLD_STATUS_UNIQUE = 0,
  /**
   * Two solutions or more.
   */
  NINEFOLD_STATUS_MULTIPLE = 1,
  /**
   * No solution, though no two clues clash.
   */
  NINEFOLD_STATUS_NO_SOLUTION = 2,
  /**
   * No solution, because two clues clash.
   */
  NINEFOLD_STATUS_CONFLICT = 3,
  /**
   * A solution was found, and the limit of 1 ended the search.
   */
  NINEFOLD_STATUS_SOLVED = 4,
  /**
   * The budget of nodes or of time ran out.
   */
  NINEFOLD_STATUS_LIMIT_REACHED = 5,
} NinefoldStatus;

/**
 * One strategy with its settings and its scratch memory. Only one thread may use it at a time.
 */
typedef struct NinefoldSolver NinefoldSolver;

/**
 * The result of one search.
 */
typedef struct {
  /**
   * The verdict.
   */
  NinefoldStatus status;
  /**
   * The solutions found, up to the limit.
   */
  uint64_t count;
  /**
   * Search nodes entered, the root included.
   */
  uint64_t nodes;
  /**
   * Choices made while an alternative remained.
   */
  uint64_t guesses;
  /**
   * The puzzle's share of the batch's time, in nanoseconds.
   */
  uint64_t time_ns;
} NinefoldOutcome;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * Why the last call on this thread failed, in UTF-8. It is the empty string if that call succeeded,
 * and never null. It is valid until this thread calls another function of the library.
 */
const char *ninefold_error_message(void);

/**
 * Makes a solver that proves uniqueness, on the calling thread and without a budget. `strategy` is
 * "auto", which is the fastest, or another name that the command takes. On an error, `*solver` is null.
 *
 * # Safety
 * `strategy` ends in a NUL, and `solver` can be written.
 */
NinefoldError ninefold_solver_new(const char *strategy,
                                  NinefoldSolver **solver);

/**
 * Frees a solver. Like `free`, it does nothing with null.
 *
 * # Safety
 * `solver` comes from `ninefold_solver_new`, and is not used again.
 */
void ninefold_solver_free(NinefoldSolver *solver);

/**
 * Has each search stop at `limit` solutions: 1 for any solution, 2 to prove uniqueness, which is
 * the default, and `UINT64_MAX` to count them all. 0 is an error.
 *
 * # Safety
 * `solver` comes from `ninefold_solver_new`.
 */
NinefoldError ninefold_solver_set_limit(NinefoldSolver *solver, uint64_t limit);

/**
 * Gives up on a puzzle that needs more than `max_nodes` nodes, or more than `timeout_ns` nanoseconds.
 * 0 sets no such bound.
 *
 * # Safety
 * `solver` comes from `ninefold_solver_new`.
 */
NinefoldError ninefold_solver_set_budget(NinefoldSolver *solver,
                                         uint64_t max_nodes,
                                         uint64_t timeout_ns);

/**
 * Has a batch use up to `threads` threads, or one for each core if it is 0. They end with the call.
 *
 * # Safety
 * `solver` comes from `ninefold_solver_new`.
 */
NinefoldError ninefold_solver_set_threads(NinefoldSolver *solver, size_t threads);

/**
 * Solves `count` puzzles. Each is 81 bytes, row by row, with the numbers 1 to 9 for clues and 0 for a
 * blank. They are numbers, not characters.
 *
 * It writes 81 such bytes for each puzzle to `solutions`, all 0 unless the status is UNIQUE or SOLVED,
 * and one outcome to `outcomes`. On an error in the arguments it writes nothing. If `count` is 0, the
 * arrays may be null.
 *
 * # Safety
 * `solver` comes from `ninefold_solver_new`, and each array has room for `count` items.
 */
NinefoldError ninefold_solve_batch(NinefoldSolver *solver,
                                   const uint8_t *puzzles,
                                   size_t count,
                                   uint8_t *solutions,
                                   NinefoldOutcome *outcomes);

/**
 * Solves one puzzle, with the signature and the contract of tdoku's `TdokuSolverDpllTriadSimd`. Any
 * thread may call it. For many puzzles, `ninefold_solve_batch` is several times faster.
 *
 * `input` is 81 characters, row by row: '1' to '9', and '.' or '0' for a blank. Or it is 729, for
 * pencilmarks: nine for each cell, of which the nth is the digit n if the cell may hold that, and
 * otherwise '.'. It is taken for 729 if `input[81]` is '.' or above, and not a NUL, a line end or a comma.
 *
 * It returns the number of solutions, counted up to `limit`, or all of them if that is 0. If it is 1, `solution` gets 81 digits
 * and no terminator. It may be null unless `limit` is 1. `num_guesses` gets the guesses, unless it is
 * null. `configuration` is not used.
 *
 * Bad input also returns 0. `ninefold_error_message` then says why, and is empty after a true 0.
 *
 * # Safety
 * `input` has a character after its 81 cells, or ends early in a NUL. `solution` has room for 81.
 */
size_t ninefold_solve_one(const char *input,
                          size_t limit,
                          uint32_t configuration,
                          char *solution,
                          size_t *num_guesses);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* NINEFOLD_H */
