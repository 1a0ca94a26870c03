/* Proofs from earlier runs, a file for each. An entry holds its whole key and a checksum, so a
 * collision of names or a damaged file is a miss. A large global in a key has a file of its own. */
#ifndef SELCHECK_CLI_WORK_CACHE_H
#define SELCHECK_CLI_WORK_CACHE_H

#include "cli/work/opened.h"

/* All that the result depends on, which the caller frees. NULL if the cache is not to be used. */
char *cache_key(const Worker *worker, const Opened *opened, size_t index);
/* The same from two modules that need not be parsed, as they hold no more than that. */
char *cache_key_of_step(const Worker *worker, const char *function, const char *before,
                        const char *after);
/* NULL for a miss. */
json_t *cache_find(const Options *options, const char *key, const selcheck_rewrite *rewrite);
/* Only valid results that quote no line are kept: the others depend on time or on place. */
void cache_store(const Options *options, const char *key, const json_t *result);

#endif
