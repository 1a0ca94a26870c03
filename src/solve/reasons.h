/* Why an answer is unknown. */
#ifndef SELCHECK_SOLVE_REASONS_H
#define SELCHECK_SOLVE_REASONS_H

#define REASON_TIME "time ran out"
#define REASON_TOO_LARGE "the query needs more memory than the solver may use"
#define REASON_GAVE_UP "the solver gave up"
#define REASON_BAD_MODEL "the solver's model does not satisfy the query"

#endif
