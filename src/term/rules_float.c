#include "term/match.h"
const Rule float_rules[] = {{0}};
