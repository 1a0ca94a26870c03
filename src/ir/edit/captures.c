#include "ir/edit/captures.h"

#include "ir/edit/inlinable.h"

enum { DEEPEST_CALLEE = 16 };

static Origins captured_at(CaptureFinder *finder, const Origins *origins, const Value *user);

/* A function that comes to call itself is taken to keep all. */
static Origins kept_by_body(CaptureFinder *finder, const Function *body)
{
    Origins *kept = map_get_pointer(&finder->kept, body);
    if (kept)
        return *kept;
    kept = arena_copy(finder->arena, &(Origins){ORIGIN_PARAMETERS}, sizeof *kept);
    map_put_pointer(&finder->kept, body, kept);
    const Origins *origins = find_origins(finder->arena, body);
    Origins found = 0;
    finder->depth++;
    FOR_EACH_INSTRUCTION (body, user) {
        found |= captured_at(finder, origins, user);
        if (user->opcode == OP_RET && user->operand_count)
            found |= origins_of(origins, user->operands[0]);
    }
    finder->depth--;
    return *kept = found;
}

static bool callee_may_keep(CaptureFinder *finder, const Value *call, uint32_t index)
{
    const Function *body =
        finder->depth < DEEPEST_CALLEE ? finder->body_of(finder->context, call) : NULL;
    return !body || body->parameter_count > MOST_FOLLOWED_PARAMETERS || body->frame ||
           !fits_call(call, body) || (kept_by_body(finder, body) >> index & 1);
}

static Origins captured_at(CaptureFinder *finder, const Origins *origins, const Value *user)
{
    Origins captured = 0;
    for (uint32_t i = 0; i < user->operand_count; i++) {
        Origins given = origins_of(origins, user->operands[i]) & ORIGIN_PARAMETERS;
        if (given && (captured_by(user, i) & CAPTURE_PROVENANCE) &&
            callee_may_keep(finder, user, i))
            captured |= given;
    }
    return captured;
}

const Origins *find_captures(CaptureFinder *finder, const Function *function,
                             const Origins *origins)
{
    Origins *on_entry = NEW_ARRAY(finder->arena, Origins, function->block_count), so_far = 0;
    Origins *captured = NEW_ARRAY(finder->arena, Origins, function->value_count);
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        FOR_EACH_INSTRUCTION (function, user) {
            so_far = user == user->block->instructions[0] ? on_entry[user->block->index] : so_far;
            captured[user->id] = so_far;
            so_far |= captured_at(finder, origins, user);
            for (uint32_t i = 0; user->opcode != OP_PHI && i < user->block_count; i++) {
                has_grown |= so_far & ~on_entry[user->blocks[i]->index];
                on_entry[user->blocks[i]->index] |= so_far;
            }
        }
    }
    return captured;
}
