/* A moment on the monotonic clock by which work has to stop. */
#ifndef SELCHECK_BASE_DEADLINE_H
#define SELCHECK_BASE_DEADLINE_H

#include <stdbool.h>

typedef struct Deadline {
    double at;
} Deadline;

double clock_seconds(void);
Deadline deadline_in(double seconds);
/* In seconds, and never negative. */
double deadline_left(Deadline deadline);
bool deadline_passed(Deadline deadline);
/* The moment at which this share of the time left is spent. */
Deadline deadline_share(Deadline deadline, double share);

#endif
