#include "refine/align/walk/pairing.h"

#include <math.h>

enum { PARTNERS_LOOKED_AT = 64, FEATURES = 256, NAME_WEIGHT = 2, MOST_LOOP_PAIRS = 1 << 18 };

typedef VEC(const Value *) Allocas;

/* An inliner puts allocas in an order of its own, but their lifetimes start in that of the calls.
 */
static Allocas allocas_of(Arena *arena, const Survey *survey, bool as_declared)
{
    Allocas allocas = {0};
    bool *is_listed = NEW_ARRAY(arena, bool, survey->function->value_count);
    FOR_EACH_INSTRUCTION (survey->function, user) {
        const Value *alloca = user->opcode == OP_LIFETIME_START ? user->operands[0] : user;
        if (is_static_alloca(alloca) && !is_listed[alloca->id] &&
            (as_declared || alloca != user || !survey->has_start[alloca->id])) {
            is_listed[alloca->id] = true;
            VEC_PUSH(arena, allocas, alloca);
        }
    }
    return allocas;
}

/* One that has no lifetime.start is alive from the outset. */
static bool can_be(const Survey *source, const Value *ours, const Survey *target,
                   const Value *theirs)
{
    return alloca_size(ours) == alloca_size(theirs) && ours->align <= theirs->align &&
           type_equal(ours->type, theirs->type) &&
           source->has_start[ours->id] >= target->has_start[theirs->id];
}

/* By value: a hash of the calls and copies that it is an operand of, and of its being stored. */
static const uint64_t *roles_of(Arena *arena, const Function *function)
{
    uint64_t *roles = NEW_ARRAY(arena, uint64_t, function->value_count);
    FOR_EACH_INSTRUCTION (function, user) {
        const char *callee = user->opcode == OP_CALL ? user->call->name : NULL;
        for (uint32_t i = 0; i < user->operand_count; i++)
            if (is_static_alloca(user->operands[i]) &&
                (user->opcode == OP_CALL || user->opcode == OP_MEMCPY ||
                 (user->opcode == OP_STORE && !i)))
                roles[user->operands[i]->id] +=
                    hash_mix(callee ? hash_bytes(callee, strlen(callee)) : user->opcode, i);
    }
    return roles;
}

typedef enum Likeness { LIKE_IN_NAME, LIKE_IN_ROLE, LIKE_IN_SIZE, LIKENESS_COUNT } Likeness;

const Value **pair_allocas(Arena *arena, const Survey *source, const Survey *target,
                           bool as_declared)
{
    const Value **partners = NEW_ARRAY(arena, const Value *, target->function->value_count);
    Allocas ours = allocas_of(arena, source, as_declared),
            theirs = allocas_of(arena, target, as_declared);
    const uint64_t *our_roles = roles_of(arena, source->function),
                   *their_roles = roles_of(arena, target->function);
    for (Likeness by = 0; by < LIKENESS_COUNT; by++) {
        if (by == LIKE_IN_ROLE && ours.count == theirs.count)
            continue;
        uint32_t first = 0;
        for (uint32_t j = 0; j < theirs.count; j++) {
            const Value *alloca = theirs.items[j];
            while (first < ours.count && !ours.items[first])
                first++;
            for (uint32_t i = first;
                 !partners[alloca->id] && i < ours.count && i < first + PARTNERS_LOOKED_AT; i++) {
                if (ours.items[i] && can_be(source, ours.items[i], target, alloca) &&
                    (by == LIKE_IN_NAME ? same_name(ours.items[i]->name, alloca->name)
                                        : by == LIKE_IN_SIZE || our_roles[ours.items[i]->id] ==
                                                                    their_roles[alloca->id])) {
                    partners[alloca->id] = ours.items[i];
                    ours.items[i] = NULL;
                }
            }
        }
    }
    return partners;
}

/* How often each kind of instruction occurs in a loop, outside the loops within it. */
typedef struct Silhouette {
    uint32_t counts[FEATURES];
} Silhouette;

static uint64_t feature_of(const Value *instruction)
{
    uint64_t hash = hash_mix(instruction->opcode, type_scalar(instruction->type)->kind);
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        const Value *operand = instruction->operands[i];
        if (operand->kind == VALUE_BITS)
            hash += hash_mix(0, (uint32_t)bits_low(operand->bits));
        else if (operand->kind == VALUE_GLOBAL)
            hash += hash_bytes(operand->global->name, strlen(operand->global->name));
    }
    const char *callee = instruction->opcode == OP_CALL ? instruction->call->name : NULL;
    return hash + (callee ? hash_bytes(callee, strlen(callee)) : 0);
}

static void add_name(Silhouette *silhouette, const char *name)
{
    for (int k = 0; is_worded(name) && k < NAME_WEIGHT; k++)
        silhouette->counts[hash_mix(hash_bytes(name, strlen(name)), k) % FEATURES]++;
}

static const Silhouette *silhouettes_of(Arena *arena, const Survey *survey)
{
    Silhouette *all = NEW_ARRAY(arena, Silhouette, survey->headers.count);
    for (uint32_t i = 0; i < survey->headers.count; i++) {
        const Block *header = survey->headers.items[i];
        FOR_EACH_BLOCK_IN(survey, header, block)
        for (uint32_t j = 0;
             survey->blocks[block->index].loop == header && j < block->instruction_count; j++)
            all[i].counts[feature_of(block->instructions[j]) % FEATURES]++;
        add_name(&all[i], header->name);
        for (uint32_t j = 0; header->instructions[j]->opcode == OP_PHI; j++)
            add_name(&all[i], header->instructions[j]->name);
    }
    return all;
}

/* From 0 to 1. An unrolled body has the same kinds, though not as many of each. */
static double likeness(const Silhouette *a, const Silhouette *b)
{
    uint32_t both = 0, either = 1;
    for (uint32_t i = 0; i < FEATURES; i++) {
        uint32_t least = a->counts[i] < b->counts[i] ? a->counts[i] : b->counts[i];
        both += least + (least ? 4 : 0);
        either += a->counts[i] + b->counts[i] - least + (a->counts[i] || b->counts[i] ? 4 : 0);
    }
    return (double)both / either;
}

static bool share_a_variable(const Block *ours, const Block *theirs)
{
    for (const Value *const *a = ours->instructions; (*a)->opcode == OP_PHI; a++)
        for (const Value *const *b = theirs->instructions; (*b)->opcode == OP_PHI; b++)
            if (same_name((*a)->name, (*b)->name))
                return true;
    return false;
}

/* Names count for most if each of the target's loops has kept one. An inliner changes them. */
static void favour_namesakes(const Survey *source, const Survey *target, double *scores)
{
    uint32_t count = source->headers.count, other = target->headers.count;
    for (uint32_t j = 0; j < other; j++) {
        uint32_t i = 0;
        while (i < count && !share_a_variable(source->headers.items[i], target->headers.items[j]))
            i++;
        if (i == count)
            return;
    }
    for (uint32_t i = 0; i < count * other; i++)
        scores[i] +=
            share_a_variable(source->headers.items[i / other], target->headers.items[i % other]);
}

/* Passes keep loops in their order, so this finds the most alike subsequences. Among loops that
 * look the same, passes mostly take away the first. */
static uint32_t *pair_in_order(Arena *arena, const double *scores, uint32_t ours, uint32_t theirs)
{
    uint32_t width = theirs + 1, *origins = NEW_ARRAY(arena, uint32_t, theirs);
    double *best = NEW_ARRAY(arena, double, (size_t)(ours + 1) * width);
    for (uint32_t i = 1; i <= ours; i++)
        for (uint32_t j = 1; j <= theirs; j++)
            best[(i * width) + j] =
                fmax(best[((i - 1) * width) + j - 1] + scores[((i - 1) * theirs) + j - 1],
                     fmax(best[((i - 1) * width) + j], best[(i * width) + j - 1]));
    const double rounding = 1e-9;
    for (uint32_t i = ours, j = theirs; i && j;) {
        double paired = best[((i - 1) * width) + j - 1] + scores[((i - 1) * theirs) + j - 1];
        if (best[(i * width) + j] <= paired + rounding)
            origins[--j] = i--;
        else if (best[(i * width) + j] <= best[((i - 1) * width) + j])
            i--;
        else
            j--;
    }
    return origins;
}

/* Does a counter of the loop start from a phi, as where an earlier loop may have left it? */
static bool resumes(const Block *header)
{
    for (const Value *const *phi = header->instructions; (*phi)->opcode == OP_PHI; phi++)
        for (uint32_t i = 0; phi_stride(*phi) && i < (*phi)->operand_count; i++)
            if ((*phi)->blocks[i]->index < header->index &&
                (*phi)->operands[i]->kind == VALUE_INSTRUCTION &&
                (*phi)->operands[i]->opcode == OP_PHI)
                return true;
    return false;
}

/* Of a loop that is paired with none: that of the loop which goes on from it, or 0. */
static uint32_t origin_of_sequel(const Survey *target, const uint32_t *origins, uint32_t j)
{
    while (!origins[j] && j + 1 < target->headers.count && resumes(target->headers.items[j + 1]))
        j++;
    return origins[j];
}

/* Unrolling keeps the variables of a loop in their order. */
uint32_t unroll_factor(const Block *ours, const Block *theirs)
{
    int64_t factor = 0;
    for (uint32_t i = 0; ours->instructions[i]->opcode == OP_PHI; i++) {
        const Value *a = ours->instructions[i], *b = theirs->instructions[i];
        if (b->opcode != OP_PHI || !type_equal(a->type, b->type))
            return 0;
        int64_t stride = phi_stride(a);
        if (stride && !factor)
            factor = phi_stride(b) / stride;
        if (stride && (factor < 1 || factor > MOST_UNROLLED || phi_stride(b) % stride ||
                       phi_stride(b) / stride != factor))
            return 0;
    }
    return (uint32_t)factor;
}

/* What is left of a loop that is unrolled twice is at most one round, and so no loop. It counts as
 * an heir all the same. */
static uint32_t heirs_with(const Survey *source, const Survey *target, uint32_t i, uint32_t j)
{
    return 1 + (unroll_factor(source->headers.items[i], target->headers.items[j]) == 2);
}

/* One that starts afresh may be followed by a round that is no loop. */
static const Block *if_resumed(const Block *header)
{
    return resumes(header) ? header : NULL;
}

Descent trace_descent(Arena *arena, const Survey *source, const Survey *target)
{
    uint32_t *heirs = NEW_ARRAY(arena, uint32_t, source->function->block_count);
    const Block **last_heirs = NEW_ARRAY(arena, const Block *, source->function->block_count);
    uint32_t count = source->headers.count, other = target->headers.count;
    if (count == other || (uint64_t)count * other > MOST_LOOP_PAIRS) {
        for (uint32_t i = 0; i < count; i++)
            heirs[source->headers.items[i]->index] =
                count == other ? heirs_with(source, target, i, i) : 1;
        for (uint32_t i = 0; count == other && i < count; i++)
            last_heirs[source->headers.items[i]->index] = if_resumed(target->headers.items[i]);
        return (Descent){heirs, last_heirs};
    }
    const Silhouette *ours = silhouettes_of(arena, source), *theirs = silhouettes_of(arena, target);
    double *scores = NEW_ARRAY(arena, double, (size_t)count *other);
    for (uint32_t i = 0; i < count * other; i++)
        scores[i] = likeness(&ours[i / other], &theirs[i % other]);
    favour_namesakes(source, target, scores);
    const uint32_t *origins = pair_in_order(arena, scores, count, other);
    for (uint32_t j = 0; count && j < other; j++) {
        uint32_t origin = origin_of_sequel(target, origins, j), best = origin ? origin - 1 : 0;
        for (uint32_t i = 0; !origin && i < count; i++)
            best = scores[(i * other) + j] > scores[(best * other) + j] ? i : best;
        heirs[source->headers.items[best]->index] += heirs_with(source, target, best, j);
        last_heirs[source->headers.items[best]->index] = if_resumed(target->headers.items[j]);
    }
    return (Descent){heirs, last_heirs};
}

/* 0 for a block that only jumps, as there are many such. */
static uint64_t contents_of(const Block *block)
{
    uint64_t hash = 0;
    for (uint32_t i = 0; i < block->instruction_count; i++) {
        const Value *instruction = block->instructions[i];
        if (instruction->opcode != OP_PHI && instruction->block_count != 1)
            hash = hash_mix(hash, feature_of(instruction));
    }
    return hash;
}

typedef struct AlikeBlocks {
    VEC(const Block *) of_other;
    uint32_t count, paired; /* of the one function's */
} AlikeBlocks;

static AlikeBlocks *blocks_like(Map *groups, const Block *block)
{
    uint64_t key = contents_of(block);
    if (!map_get(groups, key))
        map_put(groups, key, (uintptr_t)NEW(groups->arena, AlikeBlocks));
    return (AlikeBlocks *)(uintptr_t)map_get(groups, key);
}

/* Blocks that look alike are paired in their order, if each function has as many. */
const Block **pair_blocks(Arena *arena, const Survey *one, const Survey *other)
{
    const Block **partners = NEW_ARRAY(arena, const Block *, one->function->block_count);
    Map groups = {.arena = arena};
    for (uint32_t rank = 0; rank < other->function->block_count; rank++) {
        AlikeBlocks *alike = blocks_like(&groups, other->by_rank[rank]);
        VEC_PUSH(arena, alike->of_other, other->by_rank[rank]);
    }
    for (uint32_t rank = 0; rank < one->function->block_count; rank++)
        blocks_like(&groups, one->by_rank[rank])->count++;
    for (uint32_t rank = 0; rank < one->function->block_count; rank++) {
        const Block *block = one->by_rank[rank];
        AlikeBlocks *alike = blocks_like(&groups, block);
        if (alike->count == alike->of_other.count && contents_of(block))
            partners[block->index] = alike->of_other.items[alike->paired++];
    }
    return partners;
}
