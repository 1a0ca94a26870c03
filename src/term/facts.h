/* Known bits and ranges, worked out once for each term from those of its operands. */
#ifndef SELCHECK_TERM_FACTS_H
#define SELCHECK_TERM_FACTS_H

#include "term/node.h"

Facts facts_unknown(uint32_t width);
/* Of a constant with these low 64 bits. */
Facts facts_exact(uint32_t width, uint64_t value);
/* Of an operation. */
Facts facts_derive(const Terms *t, const Node *node);

#endif
