#include "ir/idle_scopes.h"

#include "base/map.h"
#include "base/vec.h"

static void add_scopes(NameMap *set, Scopes scopes)
{
    for (uint32_t i = 0; i < scopes.count; i++)
        name_put(set, scopes.items[i].identity, &scopes.items[i]);
}

static void set_aside_empty(Arena *arena, Value *access, const NameMap *entered)
{
    Metadata metadata = *access->metadata;
    VEC(Scope) kept = {0}, empty = {0};
    uint32_t count = 0;
    for (uint32_t i = 0; i < metadata.noalias.count; i++)
        count += name_get(entered, metadata.noalias.items[i].identity) != NULL;
    if (count == metadata.noalias.count)
        return;
    for (uint32_t i = 0; i < metadata.noalias.count + metadata.empty_scopes.count; i++) {
        const Scope *scope = scope_named_by(&metadata, metadata.scopes.count + i);
        if (i < metadata.noalias.count && name_get(entered, scope->identity))
            VEC_PUSH(arena, kept, *scope);
        else
            VEC_PUSH(arena, empty, *scope);
    }
    metadata.noalias = (Scopes){kept.count, kept.items};
    metadata.empty_scopes = (Scopes){empty.count, empty.items};
    access->metadata = arena_copy(arena, &metadata, sizeof metadata);
}

void drop_idle_scopes(Arena *arena, const Function *function)
{
    Arena scratch = {0};
    NameMap entered = name_map(&scratch), excluded = name_map(&scratch);
    FOR_EACH_INSTRUCTION (function, value) {
        if (value->metadata && value->opcode != OP_SCOPE_DECL) {
            add_scopes(&entered, value->metadata->scopes);
            add_scopes(&excluded, value->metadata->noalias);
        }
    }
    for (uint32_t b = 0; b < function->block_count; b++) {
        Block *block = (Block *)function->blocks[b];
        uint32_t kept = 0;
        for (uint32_t i = 0; i < block->instruction_count; i++) {
            const Value *value = block->instructions[i];
            const char *declared =
                value->opcode == OP_SCOPE_DECL ? value->metadata->scopes.items->identity : NULL;
            if (value->metadata)
                set_aside_empty(arena, (Value *)value, &entered);
            if (!declared || (name_get(&entered, declared) && name_get(&excluded, declared)))
                block->instructions[kept++] = value;
        }
        block->instruction_count = kept;
    }
    arena_free(&scratch);
}
