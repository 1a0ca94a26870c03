/* Joins JSON reports: all the shards of one run, or whole runs one after the other. */
#ifndef SELCHECK_CLI_MERGE_H
#define SELCHECK_CLI_MERGE_H

#include "cli/publisher.h"

void merge_reports(const Strings *paths, Publisher *publisher);

#endif
