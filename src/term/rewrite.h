/* The rules that constructors apply. */
#ifndef SELCHECK_TERM_REWRITE_H
#define SELCHECK_TERM_REWRITE_H

#include "term/store.h"

/* A term equal to the operation, or 0 if no rule applies. */
Term rewrite(Terms *t, const Node *node);

#endif
