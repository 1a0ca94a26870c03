#include "ir/edit/inline.h"

#include "base/map.h"
#include "ir/edit/builder.h"
#include "ir/edit/inlinable.h"
#include "ir/edit/scopes.h"
#include "ir/fold.h"
#include "ir/hold.h"
#include "ir/idle_scopes.h"
#include "ir/same.h"

enum { DEEPEST = 12 };

static const Type void_type = {TYPE_VOID, .name = "void"};

typedef VEC(const Value *) ValueList;

typedef struct CalleeBody {
    const Function *function;
    ValueList kept; /* the target's calls of it that none of the source's stands for yet */
    bool is_active, is_missing;
} CalleeBody;

typedef struct Inliner {
    FunctionBuilder builder;
    const Function *source;
    BodyOf *body_of;
    void *context;
    NameMap callees, global_names;
    const Map *taken;
    VEC(const Global *) globals;
    BuiltBlock *entry; /* which has only allocas */
    uint64_t value_count, most_values;
    uint32_t depth, copy_count;
    bool has_failed;
    CaptureFinder captures;
} Inliner;

/* Where the calls in an invoked callee go when they unwind. */
typedef struct Handler {
    const Value *question; /* the call that tells whether the invoke has returned */
    BuiltBlock *block;
    bool is_reached;
} Handler;

/* One copy of a function's body. */
typedef struct Frame {
    const Function *function;
    const Value **values;
    BuiltBlock **starts, **ends; /* by block; NULL if no run gets there */
    BuiltBlock *exit;            /* NULL for the source itself */
    uint64_t site;               /* of its call */
    FrameScopes *scopes;
    Handler *handler; /* or NULL */
    bool never_unwinds;
    ScopeSite place;
    ValueList results, locals;
    VEC(const Block *) returns;
} Frame;

static const char *name_of_callee(const Value *call)
{
    return strchr(call->call->name, '@') + 1;
}

static CalleeBody *callee_of(Inliner *inliner, const Value *call)
{
    const char *name = name_of_callee(call);
    CalleeBody *callee = name_get(&inliner->callees, name);
    if (!callee)
        name_put(&inliner->callees, name, callee = NEW(inliner->builder.arena, CalleeBody));
    return callee;
}

/* Whatever constants the source passes, the target passes too. */
static bool may_be_same_call(const Value *ours, const Value *theirs)
{
    bool may = ours->operand_count == theirs->operand_count;
    for (uint32_t i = 0; may && i < ours->operand_count; i++)
        may = ours->operands[i]->kind != VALUE_BITS ||
              same_constant(ours->operands[i], theirs->operands[i]);
    return may;
}

static bool is_kept(CalleeBody *callee, const Value *call)
{
    ValueList *kept = &callee->kept;
    for (uint32_t i = 0; i < kept->count; i++) {
        if (may_be_same_call(call, kept->items[i])) {
            memmove((void *)(kept->items + i), (void *)(kept->items + i + 1),
                    (--kept->count - i) * sizeof(const Value *));
            return true;
        }
    }
    return false;
}

/* NULL if the call stays. */
static CalleeBody *callee_to_inline(Inliner *inliner, const Frame *frame, const Value *call)
{
    if (!is_of_definition(call) || inliner->depth == DEEPEST)
        return NULL;
    CalleeBody *callee = callee_of(inliner, call);
    if ((!map_get(inliner->taken, call->call->site) && is_kept(callee, call)) ||
        callee->is_active || callee->is_missing)
        return NULL;
    if (!callee->function)
        callee->function = inliner->body_of(inliner->context, name_of_callee(call));
    const Function *body = callee->function;
    inliner->has_failed |= body && inliner->value_count + body->value_count > inliner->most_values;
    bool fits =
        body && !inliner->has_failed &&
        can_inline(inliner->source, call, body,
                   call->call->is_invoked || (frame->handler && !call->call->effects.nounwind));
    callee->is_missing = !body;
    return fits ? callee : NULL;
}

/* Each lowered function has its own Global for a name, and the result may have only one. */
static const Value *with_shared_globals(const Inliner *inliner, const Value *constant)
{
    Arena *arena = inliner->builder.arena;
    if (is_literal(constant))
        return constant;
    Value *copy = arena_copy(arena, constant, sizeof *copy);
    if (constant->kind == VALUE_GLOBAL)
        copy->global = name_get(&inliner->global_names, constant->global->name);
    copy->operands = NEW_ARRAY(arena, const Value *, constant->operand_count);
    for (uint32_t i = 0; i < constant->operand_count; i++)
        copy->operands[i] = with_shared_globals(inliner, constant->operands[i]);
    return copy;
}

static void add_globals(Inliner *inliner, const Function *function)
{
    Arena *arena = inliner->builder.arena;
    VEC(Global *) copies = {0};
    for (uint32_t i = 0; i < function->global_count; i++) {
        if (name_get(&inliner->global_names, function->globals[i]->name))
            continue;
        const Global *global = function->globals[i];
        if (function != inliner->source && global->initializer) {
            VEC_PUSH(arena, copies, arena_copy(arena, global, sizeof *global));
            global = copies.items[copies.count - 1];
        }
        name_put(&inliner->global_names, global->name, global);
        VEC_PUSH(arena, inliner->globals, global);
    }
    for (uint32_t i = 0; i < copies.count; i++)
        copies.items[i]->initializer = with_shared_globals(inliner, copies.items[i]->initializer);
}

/* What the attributes say of the value itself still holds where the call was. */
static const Value *with_attributes(Inliner *inliner, const Value *value, const Attributes *all)
{
    Attributes kept = {.noundef = all->noundef,
                       .nonnull = all->nonnull,
                       .nofpclass = all->nofpclass,
                       .align = all->align,
                       .dereferenceable = all->dereferenceable,
                       .range_count = all->range_count,
                       .ranges = all->ranges};
    if (value->type->kind > TYPE_VECTOR || value->kind == VALUE_BITS || value->kind == VALUE_ZERO ||
        is_function_address(value) ||
        attributes_are_implied(value_attributes, &kept, attributes_or_none(NULL)))
        return value;
    return builder_emit(
        &inliner->builder,
        (Value){.type = value->type,
                .opcode = OP_BITCAST,
                .operand_count = 1,
                .attributes = arena_copy(inliner->builder.arena, &kept, sizeof kept)},
        &value);
}

static void mark_lifetime(Inliner *inliner, Opcode opcode, const Value *alloca)
{
    builder_emit(&inliner->builder,
                 (Value){.type = &void_type, .opcode = opcode, .operand_count = 1}, &alloca);
}

static bool has_markers(const Function *function, const Value *alloca)
{
    FOR_EACH_INSTRUCTION (function, user)
        if (user->opcode == OP_LIFETIME_START && user->operands[0] == alloca)
            return true;
    return false;
}

/* A local of a callee is new in each call, so it lives no longer than that. */
static void copy_alloca(Inliner *inliner, Frame *frame, const Value *alloca)
{
    BuiltBlock *here = inliner->builder.here;
    inliner->builder.here = inliner->entry;
    const Value *copy = frame->values[alloca->id] = builder_emit(&inliner->builder, *alloca, NULL);
    inliner->builder.here = here;
    if (frame->exit && !has_markers(frame->function, alloca)) {
        mark_lifetime(inliner, OP_LIFETIME_START, copy);
        VEC_PUSH(inliner->builder.arena, frame->locals, copy);
    }
}

/* Some promises speak of the callee's own frame, or of one call of it. */
static void leave_frame(Arena *arena, const Frame *frame, const Value *old, Value *value)
{
    Metadata metadata = *metadata_or_none(value->metadata);
    set_scopes(frame->scopes, old, &metadata);
    metadata.groups = metadata.parallel_groups = (Texts){0};
    metadata.tail = false;
    if (value->metadata || count_named_scopes(&metadata))
        value->metadata = arena_copy(arena, &metadata, sizeof metadata);
    if (value->call) {
        Call *call = arena_copy(arena, value->call, sizeof *call);
        call->is_tail = false;
        call->effects.nounwind |= frame->never_unwinds;
        value->call = call;
    }
}

static const Value *copy_of(const Inliner *inliner, const Frame *frame, const Value *value)
{
    return value->kind <= VALUE_INSTRUCTION ? frame->values[value->id]
                                            : with_shared_globals(inliner, value);
}

static void jump(FunctionBuilder *builder, const BuiltBlock *to)
{
    builder_emit(builder, (Value){.type = &void_type, .opcode = OP_BR, .block_count = 1}, NULL)
        ->blocks[0] = &to->block;
}

static void copy_return(Inliner *inliner, Frame *frame, const Value *ret)
{
    FunctionBuilder *builder = &inliner->builder;
    if (ret->operand_count)
        VEC_PUSH(builder->arena, frame->results, copy_of(inliner, frame, ret->operands[0]));
    for (uint32_t i = 0; i < frame->locals.count; i++)
        mark_lifetime(inliner, OP_LIFETIME_END, frame->locals.items[i]);
    VEC_PUSH(builder->arena, frame->returns, &builder->here->block);
    jump(builder, frame->exit);
}

/* Some edge of a cycle leads from a block of it, or from one after, to that block or one before. */
static bool may_cycle_through(const Function *function, uint32_t first, uint32_t last)
{
    for (uint32_t b = first; b < function->block_count; b++) {
        const Value *branch = block_terminator(function->blocks[b]);
        for (uint32_t i = 0; i < branch->block_count; i++)
            if (branch->blocks[i]->index <= b && branch->blocks[i]->index <= last)
                return true;
    }
    return false;
}

static const Value *inline_call(Inliner *inliner, const Value *call, CalleeBody *callee,
                                Frame frame);

/* A call that may unwind becomes an invoke. */
static const Value *emit_invoke(Inliner *inliner, Handler *handler, Value value)
{
    FunctionBuilder *builder = &inliner->builder;
    Call *call = arena_copy(builder->arena, value.call, sizeof *call);
    Text signature = {.arena = builder->arena};
    text_puts(&signature, call->signature);
    hold_call(builder->arena, call, &signature);
    call->signature = signature.chars;
    value.call = call;
    const Value *result = builder_emit(builder, value, NULL);
    const Value *personality = with_shared_globals(inliner, handler->question->operands[0]);
    const Value *returned = builder_emit(builder, *handler->question, &personality);
    BuiltBlock *next = builder_block(builder, builder->here->block.name);
    builder_emit(builder,
                 (Value){.type = &void_type,
                         .opcode = OP_BR,
                         .operand_count = 1,
                         .block_count = 2,
                         .blocks = (const Block *[]){&next->block, &handler->block->block}},
                 &returned);
    handler->is_reached = true;
    builder_enter(builder, next);
    return result;
}

/* The answer to the question is whether the callee has come to its end, or to the handler. */
static void inline_invoke(Inliner *inliner, Frame *caller, const Value *old, const Value *call,
                          CalleeBody *callee, Frame frame)
{
    FunctionBuilder *builder = &inliner->builder;
    const Value *const *at = old->block->instructions;
    while (*at != old)
        at++;
    Handler handler = {at[1], .block = builder_block(builder, old->block->name)};
    inliner->has_failed |= !is_answer(at[1]);
    frame.handler = &handler;
    const Value **result = &caller->values[old->id], **answer = &caller->values[at[1]->id];
    *result = inline_call(inliner, call, callee, frame);
    BuiltBlock *end = builder->here;
    *answer = builder_integer(builder, 1, end != NULL);
    if (!handler.is_reached || inliner->has_failed)
        return;
    BuiltBlock *join = end ? builder_block(builder, old->block->name) : NULL;
    if (join)
        jump(builder, join);
    builder_enter(builder, handler.block);
    if (!join)
        return;
    jump(builder, join);
    builder_enter(builder, join);
    Value phi = {.type = at[1]->type,
                 .opcode = OP_PHI,
                 .operand_count = 2,
                 .block_count = 2,
                 .blocks = (const Block *[]){&end->block, &handler.block->block}};
    *answer =
        builder_emit(builder, phi, (const Value *[]){*answer, builder_integer(builder, 1, 0)});
    phi.type = old->type;
    if (*result)
        *result = builder_emit(
            builder, phi,
            (const Value *[]){*result,
                              arena_copy(builder->arena, &(Value){VALUE_POISON, .type = old->type},
                                         sizeof(Value))});
}

/* As LLVM's inliner does, so that calls which the arguments rule out are in neither function. */
static const Value *folded(Inliner *inliner, const Value *operation)
{
    uint64_t words[2], word = 0;
    if (operation->opcode == OP_SELECT && operation->operands[0]->kind == VALUE_BITS &&
        !operation->flags)
        return operation->operands[1 + bits_is_zero(operation->operands[0]->bits)];
    if (!is_word(operation->type) || operation->operand_count - 1 >= COUNT_OF(words))
        return NULL;
    for (uint32_t i = 0; i < operation->operand_count; i++) {
        const Value *operand = operation->operands[i];
        if (!operand || (operand->kind == VALUE_BITS
                             ? !is_word(operand->type)
                             : operand->kind != VALUE_ZERO || operand->type->kind != TYPE_POINTER ||
                                   operand->type->bits > 64))
            return NULL;
        words[i] = operand->kind == VALUE_BITS ? bits_low(operand->bits) : 0;
    }
    return fold_integers(operation, words, &word)
               ? builder_integer(&inliner->builder, operation->type->bits, word)
               : NULL;
}

/* A branch on a constant becomes a jump. */
static void prune_branch(Value *branch)
{
    if ((branch->opcode != OP_BR && branch->opcode != OP_SWITCH) || !branch->operand_count ||
        branch->operands[0]->kind != VALUE_BITS)
        return;
    Bits subject = branch->operands[0]->bits;
    uint32_t taken = branch->opcode == OP_BR && bits_is_zero(subject);
    for (uint32_t i = 1; i < branch->operand_count; i++)
        taken = bits_equal(branch->operands[i]->bits, subject) ? i : taken;
    branch->opcode = OP_BR;
    branch->text = NULL;
    branch->operand_count = branch->weight_count = 0;
    branch->blocks += taken;
    branch->block_count = 1;
}

/* Only a cycle with several entries leads back to a block that has been passed over. */
static const Block *start_of(Inliner *inliner, Frame *frame, const Block *from, const Block *to)
{
    if (!frame->starts[to->index]) {
        inliner->has_failed |= to->index <= from->index;
        frame->starts[to->index] = builder_block(&inliner->builder, to->name);
    }
    return &frame->starts[to->index]->block;
}

static void copy_instruction(Inliner *inliner, Frame *frame, const Value *old)
{
    Arena *arena = inliner->builder.arena;
    Value copy = *old;
    copy.operands = NEW_ARRAY(arena, const Value *, old->operand_count);
    for (uint32_t i = 0; old->opcode != OP_PHI && i < old->operand_count; i++)
        copy.operands[i] = copy_of(inliner, frame, old->operands[i]);
    frame->values[old->id] = frame->exit ? folded(inliner, &copy) : NULL;
    if (frame->values[old->id])
        return;
    if (frame->exit)
        leave_frame(arena, frame, old, &copy);
    if (is_of_definition(old) || calls_known_address(&copy)) {
        Call *call = arena_copy(arena, copy.call, sizeof *call);
        call->site = hash_mix(frame->site, old->id) | 1;
        copy.call = call;
    }
    Value direct = calls_known_address(&copy) ? made_direct(arena, copy) : copy;
    CalleeBody *callee = callee_to_inline(inliner, frame, &direct);
    if (callee) {
        copy = direct;
        uint32_t at = old->block->index;
        bool never_unwinds = call_never_unwinds(copy.call);
        Frame inner = {
            .handler = never_unwinds ? NULL : frame->handler,
            .never_unwinds = never_unwinds,
            .place = {inliner->copy_count++,
                      frame->place.may_repeat || may_cycle_through(frame->function, at, at),
                      frame->scopes, old}};
        if (copy.call->is_invoked)
            inline_invoke(inliner, frame, old, &copy, callee, inner);
        else
            frame->values[old->id] = inline_call(inliner, &copy, callee, inner);
        return;
    }
    if (frame->handler && copy.opcode == OP_CALL && !copy.call->effects.nounwind) {
        frame->values[old->id] = emit_invoke(inliner, frame->handler, copy);
        return;
    }
    if (frame->exit || (old->opcode == OP_BR && old->operand_count && is_answer(old->operands[0])))
        prune_branch(&copy);
    if (frame->exit) {
        const Effects *effects = &frame->function->effects;
        for (uint32_t i = 0; old->opcode != OP_PHI && i < copy.block_count; i++)
            copy.loop_must_progress |= copy.blocks[i]->index <= old->block->index &&
                                       (effects->mustprogress || effects->willreturn);
    }
    Value *made = builder_emit(&inliner->builder, copy, NULL);
    for (uint32_t i = 0; old->opcode != OP_PHI && i < copy.block_count; i++)
        made->blocks[i] = start_of(inliner, frame, old->block, copy.blocks[i]);
    frame->values[old->id] = made;
}

static bool leads_to(const Frame *frame, const Block *from, const Block *to)
{
    const BuiltBlock *end = frame->ends[from->index];
    const Value *branch = end ? end->instructions.items[end->instructions.count - 1] : NULL;
    for (uint32_t i = 0; branch && i < branch->block_count; i++)
        if (branch->blocks[i] == &frame->starts[to->index]->block)
            return true;
    return false;
}

static void complete_phi(const Inliner *inliner, const Frame *frame, const Value *phi)
{
    Value *copy = (Value *)frame->values[phi->id];
    copy->operand_count = copy->block_count = 0;
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        if (leads_to(frame, phi->blocks[i], phi->block)) {
            copy->operands[copy->operand_count++] = copy_of(inliner, frame, phi->operands[i]);
            copy->blocks[copy->block_count++] = &frame->ends[phi->blocks[i]->index]->block;
        }
    }
}

/* The builder is nowhere after a call that cannot return. */
static void copy_block(Inliner *inliner, Frame *frame, const Block *block)
{
    for (uint32_t i = 0; inliner->builder.here && i < block->instruction_count; i++) {
        const Value *old = block->instructions[i];
        if (is_fixed_alloca(old))
            copy_alloca(inliner, frame, old);
        else if (frame->exit && old->opcode == OP_RET)
            copy_return(inliner, frame, old);
        else if (!is_answer(old) || !frame->values[old->id])
            copy_instruction(inliner, frame, old);
    }
    frame->ends[block->index] = inliner->builder.here;
}

static void copy_body(Inliner *inliner, Frame *frame)
{
    FunctionBuilder *builder = &inliner->builder;
    const Function *function = frame->function;
    inliner->value_count += function->value_count;
    add_globals(inliner, function);
    frame->starts = NEW_ARRAY(builder->arena, BuiltBlock *, function->block_count);
    frame->ends = NEW_ARRAY(builder->arena, BuiltBlock *, function->block_count);
    copy_block(inliner, frame, function->blocks[0]);
    for (uint32_t b = 1; b < function->block_count && !inliner->has_failed; b++) {
        if (frame->starts[b]) {
            builder_enter(builder, frame->starts[b]);
            copy_block(inliner, frame, function->blocks[b]);
        }
    }
    FOR_EACH_INSTRUCTION (function, phi)
        if (phi->opcode == OP_PHI && frame->values[phi->id] && !inliner->has_failed)
            complete_phi(inliner, frame, phi);
}

/* The callee has a copy of a byval argument, for as long as it runs. */
static const Value *copied_argument(Inliner *inliner, Frame *frame, const Value *argument,
                                    const Attributes *parameter)
{
    FunctionBuilder *builder = &inliner->builder;
    BuiltBlock *here = builder->here;
    builder->here = inliner->entry;
    const Value *copy = builder_emit(builder,
                                     (Value){.type = argument->type,
                                             .opcode = OP_ALLOCA,
                                             .operand_count = 1,
                                             .element_size = parameter->byval_size,
                                             .align = parameter->align},
                                     (const Value *[]){builder_integer(builder, 32, 1)});
    builder->here = here;
    mark_lifetime(inliner, OP_LIFETIME_START, copy);
    builder_emit(builder, (Value){.type = &void_type, .opcode = OP_MEMCPY, .operand_count = 4},
                 (const Value *[]){copy, argument,
                                   builder_integer(builder, 64, parameter->byval_size),
                                   builder_integer(builder, 1, 0)});
    VEC_PUSH(builder->arena, frame->locals, copy);
    return copy;
}

/* `frame` has what the place of the call decides. */
static const Value *inline_call(Inliner *inliner, const Value *call, CalleeBody *callee,
                                Frame frame)
{
    FunctionBuilder *builder = &inliner->builder;
    const Function *body = frame.function = callee->function;
    frame.values = NEW_ARRAY(builder->arena, const Value *, body->value_count);
    frame.exit = builder_block(builder, builder->here->block.name);
    frame.site = call->call->site;
    for (uint32_t i = 0; i < body->parameter_count; i++) {
        const Attributes *parameter = attributes_or_none(body->parameters[i]->attributes);
        frame.values[i] =
            parameter->byval
                ? copied_argument(inliner, &frame, call->operands[i], parameter)
                : with_attributes(inliner, call->operands[i], attributes_of_operand(call, i));
    }
    frame.scopes = open_scopes(builder, call, body, frame.place, &inliner->captures);
    /* That the caller must make progress says nothing of its callees' loops. */
    if (!body->effects.mustprogress && !body->effects.willreturn &&
        may_cycle_through(body, 0, body->block_count))
        builder->function->effects.mustprogress = false;
    callee->is_active = true;
    inliner->depth++;
    copy_body(inliner, &frame);
    inliner->depth--;
    callee->is_active = false;
    if (!frame.returns.count || inliner->has_failed) {
        builder->here = NULL;
        return NULL;
    }
    builder_enter(builder, frame.exit);
    if (!frame.results.count)
        return NULL;
    if (frame.results.count == 1 && frame.results.items[0]->kind == VALUE_BITS)
        return frame.results.items[0];
    const Value *result = builder_emit(builder,
                                       (Value){.type = call->type,
                                               .opcode = OP_PHI,
                                               .operand_count = frame.results.count,
                                               .block_count = frame.returns.count,
                                               .blocks = frame.returns.items},
                                       frame.results.items);
    return with_attributes(inliner, result, attributes_or_none(call->attributes));
}

/* Of a function that the target still calls, the linker may take another copy, which does more. */
static const Function *body_of_dropped(void *context, const Value *call)
{
    Inliner *inliner = context;
    return is_of_definition(call) && !callee_of(inliner, call)->kept.count
               ? inliner->body_of(inliner->context, name_of_callee(call))
               : NULL;
}

const Function *inline_dropped_calls(Arena *arena, const Function *source, const Function *target,
                                     const Map *taken, uint64_t most_values, BodyOf *body_of,
                                     void *context)
{
    Inliner inliner = {builder_like(arena, source),
                       source,
                       body_of,
                       context,
                       name_map(arena),
                       .global_names = name_map(arena),
                       .taken = taken,
                       .most_values = most_values};
    inliner.captures = (CaptureFinder){arena, body_of_dropped, &inliner, .kept.arena = arena};
    FunctionBuilder *builder = &inliner.builder;
    FOR_EACH_INSTRUCTION (target, call)
        if (is_of_definition(call))
            VEC_PUSH(arena, callee_of(&inliner, call)->kept, call);
    builder_enter(builder, inliner.entry = builder_block(builder, source->blocks[0]->name));
    BuiltBlock *first = builder_block(builder, source->blocks[0]->name);
    builder_enter(builder, first);
    Frame frame = {source, .values = NEW_ARRAY(arena, const Value *, source->value_count)};
    for (uint32_t i = 0; i < source->parameter_count; i++)
        frame.values[i] = source->parameters[i];
    copy_body(&inliner, &frame);
    builder->here = inliner.entry;
    jump(builder, first);
    builder->function->globals = inliner.globals.items;
    builder->function->global_count = inliner.globals.count;
    if (!inliner.copy_count || inliner.has_failed)
        return source;
    const Function *inlined = builder_finish(builder);
    drop_idle_scopes(arena, inlined);
    name_scopes_like(arena, inlined, target);
    return inlined;
}
