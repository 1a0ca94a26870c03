#include "ir/edit/scopes.h"

#include "base/map.h"

#include <ctype.h>
#include <string.h>

typedef VEC(Scope) ScopeList;

struct FrameScopes {
    Arena *arena;
    const Function *callee;
    const Metadata *of_call;
    /* The frame that makes the call, and that call in its callee; or NULL. */
    FrameScopes *outer;
    const Value *call;
    uint32_t number;
    NameMap copies;  /* of the callee's scopes and domains, by identity */
    Origins noalias; /* the parameters that have a scope */
    Scope *of_parameters;
    const Origins *origins;
    const Origins *captured;
};

static const char *new_identity(FrameScopes *frame, const char *kind, uint32_t index)
{
    return arena_printf(frame->arena, "%s %u of copy %u", kind, index, frame->number);
}

static const char *copy_of(FrameScopes *frame, const char *identity)
{
    if (!name_get(&frame->copies, identity))
        name_put(&frame->copies, identity,
                 new_identity(frame, "node", frame->copies.entries.count));
    return name_get(&frame->copies, identity);
}

static Scope copied_scope(FrameScopes *frame, Scope scope)
{
    return (Scope){copy_of(frame, scope.identity), copy_of(frame, scope.domain), scope.name};
}

static void declare(FunctionBuilder *builder, Scope scope)
{
    static const Type void_type = {TYPE_VOID, .name = "void"};
    Metadata metadata = {.scopes = {1, arena_copy(builder->arena, &scope, sizeof scope)}};
    builder_emit(builder,
                 (Value){.type = &void_type,
                         .opcode = OP_SCOPE_DECL,
                         .metadata = arena_copy(builder->arena, &metadata, sizeof metadata)},
                 NULL);
}

/* By block: is there a way to its start that does not pass the declaration? */
static const bool *reached_without(Arena *arena, const Function *function, const Value *declaration)
{
    bool *is_reached = NEW_ARRAY(arena, bool, function->block_count);
    VEC(const Block *) work = {0};
    VEC_PUSH(arena, work, function->blocks[0]);
    while (work.count) {
        const Block *block = work.items[--work.count];
        const Value *branch = block_terminator(block);
        bool goes_on = !is_reached[block->index] && block != declaration->block;
        is_reached[block->index] = true;
        for (uint32_t i = 0; goes_on && i < branch->block_count; i++)
            VEC_PUSH(arena, work, branch->blocks[i]);
    }
    return is_reached;
}

/* A scope ends with the call. So one that may be used before it is declared starts anew here. */
static void declare_own_scopes(FunctionBuilder *builder, FrameScopes *frame)
{
    typedef struct Declared {
        const Block *block;
        const bool *is_avoided;
    } Declared;
    static const Declared on_entry;
    NameMap declared = name_map(frame->arena);
    FOR_EACH_INSTRUCTION (frame->callee, user) {
        const Metadata *metadata = metadata_or_none(user->metadata);
        for (uint32_t i = 0; i < metadata->scopes.count + metadata->noalias.count; i++) {
            const Scope *scope = scope_named_by(metadata, i);
            const Declared *known = name_get(&declared, scope->identity);
            if (!known && user->opcode == OP_SCOPE_DECL) {
                Declared here = {user->block, reached_without(frame->arena, frame->callee, user)};
                name_put(&declared, scope->identity, arena_copy(frame->arena, &here, sizeof here));
            } else if (!known || (known != &on_entry && known->block != user->block &&
                                  known->is_avoided[user->block->index])) {
                declare(builder, copied_scope(frame, *scope));
                name_put(&declared, scope->identity, &on_entry);
            }
        }
    }
}

static Origins used_parameters(const Function *function)
{
    Origins used = 0;
    FOR_EACH_INSTRUCTION (function, user)
        for (uint32_t i = 0; i < user->operand_count; i++)
            used |= user->operands[i]->kind == VALUE_PARAMETER ? 1ULL << user->operands[i]->id : 0;
    return used;
}

/* The names are those that LLVM's inliner gives. */
static void declare_parameters(FunctionBuilder *builder, FrameScopes *frame, const Value *call)
{
    const Function *callee = frame->callee;
    Origins used = used_parameters(callee);
    frame->of_parameters = NEW_ARRAY(frame->arena, Scope, callee->parameter_count);
    for (uint32_t i = 0, count = 0; i < callee->parameter_count; i++) {
        const char *name = callee->parameters[i]->name;
        if (!attributes_of_operand(call, i)->noalias || !(used >> i & 1) ||
            callee->parameters[i]->type->kind != TYPE_POINTER)
            continue;
        frame->noalias |= 1ULL << i;
        frame->of_parameters[i] =
            (Scope){new_identity(frame, "parameter", i), new_identity(frame, "domain", 0),
                    isdigit((unsigned char)name[1])
                        ? arena_printf(frame->arena, "%s: argument %u", callee->name, count)
                        : arena_printf(frame->arena, "%s: %s", callee->name, name)};
        declare(builder, frame->of_parameters[i]);
        count++;
    }
}

FrameScopes *open_scopes(FunctionBuilder *builder, const Value *call, const Function *callee,
                         ScopeSite site, CaptureFinder *finder)
{
    FrameScopes *frame = NEW(builder->arena, FrameScopes);
    *frame = (FrameScopes){builder->arena,
                           callee,
                           metadata_or_none(call->metadata),
                           .call = site.call,
                           .number = site.number,
                           .copies = name_map(builder->arena)};
    /* A call that excludes itself says nothing of two of its accesses. */
    if (scopes_exclude(frame->of_call, frame->of_call))
        frame->of_call = NULL;
    if (callee->parameter_count <= MOST_FOLLOWED_PARAMETERS) {
        declare_parameters(builder, frame, call);
        /* A call that is in a scope brings all its accesses into that, whatever they are based on.
         */
        bool has_scopes = metadata_or_none(call->metadata)->scopes.count;
        frame->outer = site.outer && site.outer->origins && !has_scopes ? site.outer : NULL;
    }
    if (frame->noalias || frame->outer) {
        frame->origins = find_origins(frame->arena, callee);
        frame->captured = find_captures(finder, callee, frame->origins);
    }
    if (site.may_repeat)
        declare_own_scopes(builder, frame);
    return frame;
}

/* Of all that an instruction may access. */
static Origins origins_accessed(const FrameScopes *frame, const Value *user)
{
    Origins origins = 0;
    for (uint32_t i = 0; i < user->operand_count; i++)
        if (user->opcode == OP_CALL ? passes_pointer(user, i) || accessed_by(user, i)
                                    : accessed_by(user, i))
            origins |= origins_of(frame->origins, user->operands[i]);
    for (Location location = 0; user->opcode == OP_CALL && location < LOCATION_COUNT; location++)
        if (location != LOCATION_ARGUMENTS && user->call->effects.denied[location] != ACCESS_ALL)
            origins |= location == LOCATION_INACCESSIBLE ? ORIGIN_OTHER : ORIGIN_UNKNOWN;
    return origins & ORIGIN_UNKNOWN ? origins | frame->captured[user->id] : origins;
}

/* The same, as the outer frame sees it. A byval parameter is a local, which is filled on entry. */
static Origins outer_origins(const FrameScopes *frame, Origins inner)
{
    Origins origins = inner & ~ORIGIN_PARAMETERS;
    for (Origins left = inner & ORIGIN_PARAMETERS; left; left &= left - 1) {
        uint32_t i = (uint32_t)__builtin_ctzll(left);
        origins |= attributes_or_none(frame->callee->parameters[i]->attributes)->byval
                       ? ORIGIN_LOCAL
                       : origins_of(frame->outer->origins, frame->call->operands[i]);
    }
    return origins & ORIGIN_UNKNOWN ? origins | frame->outer->captured[frame->call->id] : origins;
}

static void add_list(FrameScopes *frame, ScopeList *all, Scopes own, Scopes of_call)
{
    for (uint32_t i = 0; i < own.count; i++)
        VEC_PUSH(frame->arena, *all, copied_scope(frame, own.items[i]));
    for (uint32_t i = 0; i < of_call.count; i++)
        VEC_PUSH(frame->arena, *all, of_call.items[i]);
}

static void add_parameters(const FrameScopes *frame, ScopeList *all, Origins parameters)
{
    for (; parameters; parameters &= parameters - 1) {
        Scope scope = frame->of_parameters[__builtin_ctzll(parameters)];
        if (!scopes_have((Scopes){all->count, all->items}, scope.identity))
            VEC_PUSH(frame->arena, *all, scope);
    }
}

/* The parameters of the outer frames count too, as if the innermost call were inlined first. */
void set_scopes(FrameScopes *frame, const Value *original, Metadata *metadata)
{
    /* What `resume` stands for happens after the call. */
    bool accesses = original->opcode == OP_CALL ? !same_text(original->call->name, "resume")
                                                : opcode_has(original->opcode, TRAIT_READS) ||
                                                      opcode_has(original->opcode, TRAIT_WRITES);
    const Metadata *inherited = metadata_or_none(accesses ? frame->of_call : NULL);
    ScopeList entered = {0}, excluded = {0}, empty = {0};
    add_list(frame, &empty, metadata->empty_scopes, inherited->empty_scopes);
    add_list(frame, &entered, metadata->scopes, inherited->scopes);
    add_list(frame, &excluded, metadata->noalias, inherited->noalias);
    Origins origins = accesses && frame->origins ? origins_accessed(frame, original) : 0;
    for (const FrameScopes *at = accesses && frame->origins ? frame : NULL; at; at = at->outer) {
        add_parameters(at, &entered, origins & ~at->noalias ? 0 : origins);
        add_parameters(at, &excluded, at->noalias & ~origins);
        origins = at->outer ? outer_origins(at, origins) : 0;
    }
    metadata->scopes = (Scopes){entered.count, entered.items};
    metadata->noalias = (Scopes){excluded.count, excluded.items};
    metadata->empty_scopes = (Scopes){empty.count, empty.items};
}

/* The scopes of one name, in the order in which a function mentions them. */
typedef struct Namesakes {
    ScopeList scopes;
    uint32_t taken;
} Namesakes;

typedef struct Renaming {
    Arena *arena;
    NameMap namesakes, scopes, domains, taken_domains;
} Renaming;

static void list_namesakes(Renaming *renaming, const Function *function)
{
    NameMap seen = name_map(renaming->arena);
    FOR_EACH_INSTRUCTION (function, user) {
        const Metadata *metadata = metadata_or_none(user->metadata);
        for (uint32_t i = 0; i < count_named_scopes(metadata); i++) {
            const Scope *scope = scope_named_by(metadata, i);
            if (name_get(&seen, scope->identity))
                continue;
            name_put(&seen, scope->identity, scope);
            if (!name_get(&renaming->namesakes, scope->name))
                name_put(&renaming->namesakes, scope->name, NEW(renaming->arena, Namesakes));
            Namesakes *namesakes = name_get(&renaming->namesakes, scope->name);
            VEC_PUSH(renaming->arena, namesakes->scopes, *scope);
        }
    }
}

/* No identity that is read from a module starts with a letter. */
static const char *unmatched(const Renaming *renaming, const char *identity)
{
    return arena_printf(renaming->arena, "unmatched %s", identity);
}

static Scope renamed(Renaming *renaming, Scope scope)
{
    if (!name_get(&renaming->scopes, scope.identity)) {
        Namesakes *namesakes = name_get(&renaming->namesakes, scope.name);
        const Scope *theirs = namesakes && namesakes->taken < namesakes->scopes.count
                                  ? &namesakes->scopes.items[namesakes->taken++]
                                  : NULL;
        name_put(&renaming->scopes, scope.identity,
                 theirs ? theirs->identity : unmatched(renaming, scope.identity));
        if (theirs && !name_get(&renaming->domains, scope.domain) &&
            !name_get(&renaming->taken_domains, theirs->domain)) {
            name_put(&renaming->domains, scope.domain, theirs->domain);
            name_put(&renaming->taken_domains, theirs->domain, theirs);
        }
    }
    scope.identity = name_get(&renaming->scopes, scope.identity);
    return scope;
}

static Scopes renamed_list(Renaming *renaming, Scopes old)
{
    Scope *items = NEW_ARRAY(renaming->arena, Scope, old.count);
    for (uint32_t i = 0; i < old.count; i++) {
        items[i] = renamed(renaming, old.items[i]);
        if (!name_get(&renaming->domains, items[i].domain))
            name_put(&renaming->domains, items[i].domain, unmatched(renaming, items[i].domain));
        items[i].domain = name_get(&renaming->domains, items[i].domain);
    }
    return (Scopes){old.count, items};
}

void name_scopes_like(Arena *arena, const Function *function, const Function *like)
{
    Renaming renaming = {arena, name_map(arena), name_map(arena), name_map(arena), name_map(arena)};
    list_namesakes(&renaming, like);
    FOR_EACH_INSTRUCTION (function, user) {
        const Metadata *old = metadata_or_none(user->metadata);
        for (uint32_t i = 0; i < count_named_scopes(old); i++)
            renamed(&renaming, *scope_named_by(old, i));
    }
    FOR_EACH_INSTRUCTION (function, user) {
        if (!user->metadata)
            continue;
        Metadata *metadata = arena_copy(arena, user->metadata, sizeof *metadata);
        metadata->scopes = renamed_list(&renaming, metadata->scopes);
        metadata->noalias = renamed_list(&renaming, metadata->noalias);
        ((Value *)user)->metadata = metadata;
    }
}
