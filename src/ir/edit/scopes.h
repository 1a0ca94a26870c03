/* The alias scopes of inlined code. What `noalias` promises of one call becomes a scope that is
 * declared where the call was, and each copy of a callee has its own copy of that one's scopes. */
#ifndef SELCHECK_IR_EDIT_SCOPES_H
#define SELCHECK_IR_EDIT_SCOPES_H

#include "ir/edit/builder.h"
#include "ir/edit/captures.h"

typedef struct FrameScopes FrameScopes;

/* Where a call is inlined. */
typedef struct ScopeSite {
    uint32_t number;    /* no two copies in a function have the same */
    bool may_repeat;    /* it may be in a cycle */
    FrameScopes *outer; /* NULL unless the call is in a callee that is inlined too */
    const Value *call;  /* as it stands there */
} ScopeSite;

/* Emits the declarations. */
FrameScopes *open_scopes(FunctionBuilder *builder, const Value *call, const Function *callee,
                         ScopeSite site, CaptureFinder *finder);
/* Gives the copy of one of the callee's instructions its scopes. */
void set_scopes(FrameScopes *frame, const Value *original, Metadata *metadata);

/* Changes the instructions in place. No two scopes or domains become one, so the meaning stays. */
void name_scopes_like(Arena *arena, const Function *function, const Function *like);

#endif
