#include "term/float_parts.h"

Term float_lower(Terms *t, Term term)
{
    (void)t;
    (void)term;
    return 0;
}
