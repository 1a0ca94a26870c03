#include "ir/idle_scopes.h"

#include "base/map.h"

static void add_scopes(NameMap *set, Scopes scopes)
{
    for (uint32_t i = 0; i < scopes.count; i++)
        name_put(set, scopes.items[i].identity, &scopes.items[i]);
}

static void keep_entered(Arena *arena, Value *access, const NameMap *entered)
{
    Scopes old = access->metadata->noalias;
    uint32_t count = 0;
    for (uint32_t i = 0; i < old.count; i++)
        count += name_get(entered, old.items[i].identity) != NULL;
    if (count == old.count)
        return;
    Scope *kept = NEW_ARRAY(arena, Scope, count);
    Metadata *metadata = arena_copy(arena, access->metadata, sizeof *metadata);
    metadata->noalias = (Scopes){count, kept};
    for (uint32_t i = 0; i < old.count; i++)
        if (name_get(entered, old.items[i].identity))
            *kept++ = old.items[i];
    access->metadata = metadata;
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
                keep_entered(arena, (Value *)value, &entered);
            if (!declared || (name_get(&entered, declared) && name_get(&excluded, declared)))
                block->instructions[kept++] = value;
        }
        block->instruction_count = kept;
    }
    arena_free(&scratch);
}
