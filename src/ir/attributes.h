/* What attributes and metadata promise about a value, and about a function or a call. */
#ifndef SELCHECK_IR_ATTRIBUTES_H
#define SELCHECK_IR_ATTRIBUTES_H

#include "base/bits.h"

/* From `low` up to but not including `high`, wrapping around. Empty if they are equal. */
typedef struct Range {
    Bits low, high;
} Range;

/* The bits of is.fpclass and nofpclass. */
enum {
    CLASS_SNAN = 1 << 0,
    CLASS_QNAN = 1 << 1,
    CLASS_NEGATIVE_INFINITY = 1 << 2,
    CLASS_NEGATIVE_NORMAL = 1 << 3,
    CLASS_NEGATIVE_SUBNORMAL = 1 << 4,
    CLASS_NEGATIVE_ZERO = 1 << 5,
    CLASS_POSITIVE_ZERO = 1 << 6,
    CLASS_POSITIVE_SUBNORMAL = 1 << 7,
    CLASS_POSITIVE_NORMAL = 1 << 8,
    CLASS_POSITIVE_INFINITY = 1 << 9,
};

/* Ways in which a pointer is captured. */
enum {
    CAPTURE_NULLNESS = 1 << 0,
    CAPTURE_ADDRESS = 1 << 1,
    CAPTURE_READ_PROVENANCE = 1 << 2,
    CAPTURE_WRITE_PROVENANCE = 1 << 3,
    CAPTURE_ALL = 15,
};

enum { ACCESS_READ = 1, ACCESS_WRITE = 2, ACCESS_ALL = 3 };

/* Of a parameter, an argument, a result or a loaded value. Zeroed, it promises nothing. */
typedef struct Attributes {
    bool noundef, nonnull, noalias, returned, nofree, writable;
    uint8_t denied_access;   /* readonly, writeonly, readnone */
    uint8_t denied_captures; /* other than through the result */
    uint8_t denied_return_captures;
    uint16_t nofpclass;
    uint64_t align, dereferenceable, dereferenceable_or_null; /* 0 if absent */
    bool byval;
    uint64_t byval_size;
    /* The value lies in one of the ranges, if there are any. */
    uint32_t range_count;
    const Range *ranges;
    /* What changes how the value is passed (zeroext, inreg, sret, ...), as text, or NULL. */
    const char *abi;
    /* Promises that are not modelled (initializes, dead_on_unwind, ...), as text. */
    uint32_t promise_count;
    const char **promises;
} Attributes;

/* Of a function or a call. Zeroed, it promises nothing. */
typedef struct Effects {
    /* The accesses that memory(...) rules out, by location. */
    uint8_t denied_arguments, denied_inaccessible, denied_other;
    bool willreturn, nounwind, noreturn, nofree, speculatable, mustprogress;
    bool creates_no_poison; /* nocreateundeforpoison */
    /* Promises that are not modelled (nosync, norecurse, ...), as text. */
    uint32_t promise_count;
    const char **promises;
} Effects;

#endif
