#include "base/deadline.h"

#include <time.h>

double clock_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + ((double)now.tv_nsec * 1e-9);
}

Deadline deadline_in(double seconds)
{
    return (Deadline){clock_seconds() + seconds};
}

double deadline_left(Deadline deadline)
{
    double left = deadline.at - clock_seconds();
    return left > 0 ? left : 0;
}

bool deadline_passed(Deadline deadline)
{
    return clock_seconds() >= deadline.at;
}

Deadline deadline_share(Deadline deadline, double share)
{
    return deadline_in(deadline_left(deadline) * share);
}
