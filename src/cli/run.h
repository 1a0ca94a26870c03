/* `selcheck run`: one function, in the interpreter. */
#ifndef SELCHECK_CLI_RUN_H
#define SELCHECK_CLI_RUN_H

#include "cli/publisher.h"

Status run_function(Publisher *publisher);

#endif
