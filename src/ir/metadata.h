/* The metadata that says something of an instruction's accesses, and the one table of all kinds.
 * A node is known by its contents as text, so that nodes of two modules compare. */
#ifndef SELCHECK_IR_METADATA_H
#define SELCHECK_IR_METADATA_H

#include "base/arena.h"
#include "ir/attributes.h"

/* A type of !tbaa. A scalar type has one field, which is its parent, and a root has none. */
typedef struct TbaaType TbaaType;
struct TbaaType {
    const char *identity;
    uint64_t hash; /* of that; it only tells types apart */
    uint32_t field_count;
    const TbaaType **fields;
    const uint64_t *offsets;
};

typedef struct TbaaTag {
    const TbaaType *base, *access;
    uint64_t offset;
} TbaaTag;

/* A part of a range that is copied, as !tbaa.struct gives it. */
typedef struct TbaaField {
    uint64_t offset, size;
    TbaaTag tag;
} TbaaField;

typedef struct Scope {
    const char *identity, *domain;
    const char *name; /* which has no meaning, and may be empty */
} Scope;

typedef struct Scopes {
    uint32_t count;
    const Scope *items;
} Scopes;

/* Zeroed, it promises nothing. */
typedef struct Metadata {
    TbaaTag tbaa; /* with no base if there is none */
    uint32_t field_count;
    const TbaaField *fields;
    Scopes scopes, noalias; /* OP_SCOPE_DECL has its scope in the first */
    /* Set aside from `noalias`, as no access is in them. They only help to tell namesakes apart. */
    Scopes empty_scopes;
    Texts groups;          /* the access groups that it is in */
    Texts parallel_groups; /* on the branch that closes a loop */
    bool invariant_load;
    bool is_unordered; /* an atomic access; see refine/prepare/atomics.c */
    bool tail;         /* of an intrinsic that is an opcode: it touches no local */
    double accuracy;   /* !fpmath, in units of the last place */
    Texts opaque;      /* of the class ATTRIBUTE_OPAQUE: "!callees ..." */
} Metadata;

typedef enum MetadataShape {
    METADATA_TEXT,
    METADATA_AS_ATTRIBUTE, /* it stands for the attribute of its name on the result */
    METADATA_TBAA,
    METADATA_TBAA_STRUCT,
    METADATA_SCOPES,
    METADATA_NOALIAS,
    METADATA_GROUPS,
    METADATA_INVARIANT,
    METADATA_ACCURACY,
    METADATA_LOOP,
    METADATA_WEIGHTS,
} MetadataShape;

typedef struct MetadataInfo {
    const char *name;
    AttributeClass class;
    MetadataShape shape;
} MetadataInfo;

/* It ends in a row with no name. A kind that is not in it is unmodelled. */
extern const MetadataInfo metadata_kinds[];

static inline const Metadata *metadata_or_none(const Metadata *metadata)
{
    static const Metadata none;
    return metadata ? metadata : &none;
}

static inline uint32_t count_named_scopes(const Metadata *metadata)
{
    return metadata->scopes.count + metadata->noalias.count + metadata->empty_scopes.count;
}

/* Those of `scopes`, then those of `noalias`, then the empty ones. */
static inline const Scope *scope_named_by(const Metadata *metadata, uint32_t index)
{
    if (index < metadata->scopes.count)
        return &metadata->scopes.items[index];
    index -= metadata->scopes.count;
    return index < metadata->noalias.count
               ? &metadata->noalias.items[index]
               : &metadata->empty_scopes.items[index - metadata->noalias.count];
}

/* A tag with no base aliases all. */
bool tbaa_may_alias(TbaaTag a, TbaaTag b);
/* Does `weak` alias all that `strong` does? */
bool tbaa_is_implied(TbaaTag weak, TbaaTag strong);
/* Are there some of these scopes in the domain, and all of those among the others? */
bool domain_is_within(const char *domain, Scopes some, Scopes all);
/* Do their scopes say that the two accesses do not alias? */
bool scopes_exclude(const Metadata *a, const Metadata *b);
/* Does an access with the scopes of `strong` exclude all that one with those of `weak` does? */
bool scopes_are_implied(const Metadata *weak, const Metadata *strong);
bool scopes_have(Scopes scopes, const char *identity);
/* Likewise of all of it. */
bool metadata_is_implied(const Metadata *weak, const Metadata *strong);

/* What an access promises of `size` of its bytes, for a load or a store of just those. */
const Metadata *metadata_of_part(Arena *arena, const Metadata *whole, uint64_t offset,
                                 uint64_t size);

#endif
