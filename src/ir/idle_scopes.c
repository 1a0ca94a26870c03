#include "ir/idle_scopes.h"

static bool is_in_use(const Function *function, const char *scope)
{
    bool is_entered = false, is_excluded = false;
    FOR_EACH_INSTRUCTION (function, value) {
        if (value->metadata && value->opcode != OP_SCOPE_DECL) {
            is_entered |= scopes_have(value->metadata->scopes, scope);
            is_excluded |= scopes_have(value->metadata->noalias, scope);
        }
    }
    return is_entered && is_excluded;
}

void drop_idle_scopes(const Function *function)
{
    for (uint32_t b = 0; b < function->block_count; b++) {
        Block *block = (Block *)function->blocks[b];
        uint32_t kept = 0;
        for (uint32_t i = 0; i < block->instruction_count; i++) {
            const Value *value = block->instructions[i];
            if (value->opcode != OP_SCOPE_DECL ||
                is_in_use(function, value->metadata->scopes.items->identity))
                block->instructions[kept++] = value;
        }
        block->instruction_count = kept;
    }
}
