/* Writes a part of a dump as a module, whose text does not depend on the rest of that. */
#ifndef SELCHECK_READ_DUMPS_STEPS_WRITER_H
#define SELCHECK_READ_DUMPS_STEPS_WRITER_H

#include "read/dumps/steps/excerpt.h"
#include "read/module/extract.h"

/* One side of a change. */
typedef struct Cutting {
    Moment moment;
    const Entity *function;
    Extraction extraction;
    Map texts; /* of the entities whose own will not do */
} Cutting;

const char *write_excerpt(Arena *arena, const DumpChange *change, const Cutting *cutting);

#endif
