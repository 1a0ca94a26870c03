/* Gives numbers to the objects that the functions name, and pairs the source's with the target's.
 */
#include "semantics/state/objects.h"

#include <math.h>

enum { MOST_NAMED_OBJECTS = 4000, MOST_COMPARED = 4 };
static const double MOST_SHARE = 0.5;

Term object_term(Terms *t, uint32_t number)
{
    return term_unsigned(t, OBJECT_BITS, number);
}

const NamedObject *object_defined_by(const Environment *env, const void *definition)
{
    return (const NamedObject *)map_get(&env->objects->by_definition, (uintptr_t)definition);
}

const NamedObject *object_numbered(const Environment *env, uint32_t number)
{
    return (const NamedObject *)map_get(&env->objects->by_number, number);
}

static NamedObject *new_object(Environment *env, uint32_t number)
{
    NamedObject *object = NEW(env->arena, NamedObject);
    object->number = number;
    map_put(&env->objects->by_number, number, (uintptr_t)object);
    return object;
}

static void place(Environment *env, NamedObject *object, const char *name)
{
    Terms *t = env->t;
    uint32_t bits = object->address_bits;
    uint32_t zeros = object->align > 1 ? (uint32_t)__builtin_ctzll(object->align) : 0;
    if (zeros + 2 > bits || object->size >> (bits - 2)) {
        env->objects->refusal = "an object is too large for its address space";
        zeros = 0;
    }
    /* The layout keeps them all apart, and if that cannot be done it leaves no input to check. */
    env->objects->share_of_addresses +=
        ldexp((double)object->size + (double)object->align, -(int)bits);
    if (env->objects->share_of_addresses > MOST_SHARE && !env->objects->refusal)
        env->objects->refusal = "the objects take more than half of their address space";
    Term high = term_variable(t, bits - zeros, ROLE_INPUT, FLAVOR_ADDRESS, name ? name : "local");
    map_put(&env->objects->by_start, high, (uintptr_t)object);
    object->start = zeros ? term_concat(t, high, term_unsigned(t, zeros, 0)) : high;
    object->length = term_unsigned(t, bits, object->size);
}

static NamedObject *global_named(const Objects *objects, const char *name)
{
    for (uint32_t i = 0; i < objects->globals.count; i++) {
        const Global *other = objects->globals.items[i]->globals[SOURCE];
        if (other && strcmp(other->name, name) == 0)
            return objects->globals.items[i];
    }
    return NULL;
}

static bool is_readonly(const Global *global)
{
    return global->is_constant || global->is_function;
}

static void check_same_global(Environment *env, const Global *source, const Global *target)
{
    if (is_readonly(source) != is_readonly(target) || source->size != target->size ||
        source->align > target->align || source->may_be_null != target->may_be_null ||
        source->pointer_type->bits != target->pointer_type->bits)
        env->objects->refusal =
            arena_printf(env->arena, "the two modules declare @%s differently", source->name);
}

static void name_globals(Environment *env)
{
    Objects *objects = env->objects;
    for (Side side = SOURCE; side < SIDES; side++) {
        for (uint32_t i = 0; i < env->functions[side]->global_count; i++) {
            const Global *global = env->functions[side]->globals[i];
            NamedObject *object = side == TARGET ? global_named(objects, global->name) : NULL;
            if (object) {
                check_same_global(env, object->globals[SOURCE], global);
            } else {
                uint32_t first = is_readonly(global) ? FIRST_CONSTANT_OBJECT : 1;
                object = new_object(env, first + objects->globals.count);
                VEC_PUSH(env->arena, objects->globals, object);
            }
            object->globals[side] = global;
            object->address_bits = global->pointer_type->bits;
            object->null_is_valid = global->pointer_type->address_space != 0;
            object->size = global->size;
            /* The target may raise the alignment of what it defines: the source could have had that
             * address too. */
            if (!object->align || global->size_is_exact)
                object->align = global->align;
            map_put(&objects->by_definition, (uintptr_t)global, (uintptr_t)object);
        }
    }
    for (uint32_t i = 0; i < objects->globals.count; i++) {
        NamedObject *object = objects->globals.items[i];
        const Global *global = object->globals[object->globals[SOURCE] ? SOURCE : TARGET];
        place(env, object, global->name);
        if (!global->size_is_exact) {
            Term more = term_variable(env->t, object->address_bits - 1, ROLE_INPUT, FLAVOR_INTEGER,
                                      "excess");
            object->length =
                term_add(env->t, object->length, term_zext(env->t, more, object->address_bits));
        }
    }
}

static bool is_variable(const Value *local)
{
    return local->kind != VALUE_PARAMETER &&
           (local->operands[0]->kind != VALUE_BITS || local->operands[0]->bits.width > 64);
}

static uint64_t local_size(Environment *env, const Value *local)
{
    if (local->kind == VALUE_PARAMETER)
        return local->attributes->byval_size;
    uint64_t size = 0;
    if (!is_variable(local) &&
        __builtin_mul_overflow(bits_low(local->operands[0]->bits), local->element_size, &size))
        env->objects->refusal = "an object is too large for its address space";
    return size;
}

static bool same_name(const Value *a, const Value *b)
{
    return a->name && b->name && strcmp(a->name, b->name) == 0;
}

/* Where a local lies is the function's choice. The source can follow any choice of the target's
 * for an object of the same size that is at least as aligned, so any such pairing is sound. */
static NamedObject *partner_of(const Objects *objects, const Value *local, uint64_t size,
                               uint64_t align, bool by_name)
{
    for (uint32_t i = 0; i < objects->hidden.count; i++) {
        NamedObject *object = objects->hidden.items[i];
        const Value *other = object->locals[SOURCE];
        if (other && !object->locals[TARGET] && other->kind == local->kind &&
            object->size == size && object->is_variable == is_variable(local) &&
            object->stack_operations == objects->stack_operations && object->align <= align &&
            object->address_bits == local->type->bits &&
            (local->kind == VALUE_PARAMETER ? other->id == local->id
                                            : !by_name || same_name(other, local)))
            return object;
    }
    return NULL;
}

static void name_local(Environment *env, Side side, const Value *local, bool by_name)
{
    Objects *objects = env->objects;
    const NamedObject *known = object_defined_by(env, local);
    if (known && known->locals[side] == local)
        return;
    uint64_t size = local_size(env, local);
    uint64_t align = local->kind == VALUE_PARAMETER ? local->attributes->align : local->align;
    NamedObject *object = side == TARGET ? partner_of(objects, local, size, align, by_name) : NULL;
    if (!object && by_name)
        return;
    if (!object && side == TARGET && is_variable(local))
        objects->refusal = "an alloca of variable size has no counterpart in the source";
    if (!object) {
        object = new_object(env, FIRST_LOCAL_OBJECT + objects->hidden.count);
        VEC_PUSH(env->arena, objects->hidden, object);
    }
    objects->has_locals[side] = true;
    object->locals[side] = local;
    object->is_variable = is_variable(local);
    object->stack_operations = objects->stack_operations;
    object->address_bits = local->type->bits;
    object->null_is_valid =
        local->type->address_space || env->functions[side]->null_pointer_is_valid;
    object->size = size;
    object->align = align;
    map_put(&objects->by_definition, (uintptr_t)local, (uintptr_t)object);
}

static void note_compared(Environment *env, const Value *value, uint32_t most)
{
    Objects *objects = env->objects;
    bool has_parts = value->kind == VALUE_EXPRESSION || value->kind == VALUE_AGGREGATE;
    for (uint32_t i = 0; has_parts && i < value->operand_count; i++)
        note_compared(env, value->operands[i], most);
    if (value->kind != VALUE_GLOBAL || !value->global->initializer)
        return;
    NamedObject *object = (NamedObject *)object_defined_by(env, value->global);
    bool is_new = object && objects->compared.count < most;
    for (uint32_t i = 0; i < objects->compared.count; i++)
        is_new &= objects->compared.items[i] != object;
    if (is_new && object->globals[SOURCE])
        VEC_PUSH(env->arena, objects->compared, object);
}

/* Undef may choose between arms or lanes, which is well defined only if they have the same object.
 */
static bool selects_outside_pointer(const Value *instruction)
{
    bool has_lanes = false, has_outside = false;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        const Value *operand = instruction->operands[i];
        has_lanes |= operand->type->kind == TYPE_VECTOR;
        has_outside |= type_holds_pointer(operand->type) && operand->kind <= VALUE_INSTRUCTION;
    }
    return (instruction->opcode == OP_SELECT || has_lanes) && has_outside &&
           type_holds_pointer(instruction->type);
}

/* A twin may stand in for a constant that is only compared, but not for these: they have no limit.
 */
static void note_selected(Environment *env)
{
    bool selects = false;
    FOR_EACH_INSTRUCTION (env->functions[SOURCE], instruction)
        selects |= selects_outside_pointer(instruction);
    FOR_EACH_INSTRUCTION (env->functions[SOURCE], user) {
        bool passes_on = type_holds_pointer(user->type) || user->opcode == OP_STORE;
        for (uint32_t i = 0; selects && passes_on && i < user->operand_count; i++)
            note_compared(env, user->operands[i], UINT32_MAX);
    }
}

static bool is_stack_operation(const Call *call)
{
    return calls_intrinsic(call, "stacksave") || calls_intrinsic(call, "stackrestore");
}

static void survey_instruction(Environment *env, Side side, const Value *instruction)
{
    Objects *objects = env->objects;
    objects->target_may_expose |= side == TARGET && may_expose(instruction);
    for (uint32_t i = 0; instruction->opcode == OP_ICMP && i < 2; i++)
        note_compared(env, instruction->operands[i], MOST_COMPARED);
    if (instruction->opcode == OP_CALL) {
        for (uint32_t i = 0; instruction->call->name && i < objects->globals.count; i++) {
            const NamedObject *named = objects->globals.items[i];
            const Global *global = named->globals[named->globals[SOURCE] ? SOURCE : TARGET];
            objects->calls_a_taken_function |=
                global->is_function && strcmp(global->name, instruction->call->name + 1) == 0;
        }
        objects->may_free |= call_may_free(instruction->call);
        objects->restores_stack |= calls_intrinsic(instruction->call, "stackrestore");
        objects->has_custom_allocator |=
            attributes_or_none(instruction->attributes)->noalias && !instruction->call->allocator;
        objects->heap_count += attributes_or_none(instruction->attributes)->noalias &&
                               objects->heap_count < MOST_HEAP_OBJECTS;
    } else if (instruction->opcode == OP_LIFETIME_START || instruction->opcode == OP_LIFETIME_END) {
        NamedObject *object = (NamedObject *)object_defined_by(env, instruction->operands[0]);
        if (object) {
            object->has_lifetime[side] = true;
            object->starts_dead[side] |= instruction->opcode == OP_LIFETIME_START;
        }
    } else if (opcode_info[instruction->opcode].group == GROUP_MEMORY &&
               instruction->opcode != OP_ALLOCA) {
        const Type *moved =
            instruction->type->lanes ? instruction->type : instruction->operands[0]->type;
        objects->has_plain_access = true;
        objects->bytes_have_provenance |=
            instruction->opcode != OP_MEMSET && type_holds_pointer(moved);
    }
}

typedef enum Pass { PASS_BY_NAME, PASS_THE_REST } Pass;

static void survey(Environment *env, Side side, Pass pass)
{
    const Function *function = env->functions[side];
    env->objects->stack_operations = 0;
    for (uint32_t i = 0; i < function->parameter_count; i++)
        if (function->parameters[i]->attributes && function->parameters[i]->attributes->byval)
            name_local(env, side, function->parameters[i], pass == PASS_BY_NAME);
    for (uint32_t b = 0; b < function->block_count; b++) {
        for (uint32_t i = 0; i < function->blocks[b]->instruction_count; i++) {
            const Value *instruction = function->blocks[b]->instructions[i];
            env->objects->stack_operations += is_stack_operation(instruction->call);
            if (instruction->opcode == OP_ALLOCA && env->objects->hidden.count < MOST_NAMED_OBJECTS)
                name_local(env, side, instruction, pass == PASS_BY_NAME);
            else if (pass == PASS_THE_REST)
                survey_instruction(env, side, instruction);
        }
    }
}

void objects_init(Environment *env)
{
    Objects *objects = env->objects = NEW(env->arena, Objects);
    objects->by_start.arena = objects->by_number.arena = objects->by_definition.arena =
        objects->extents.arena = env->arena;
    if (env->functions[SOURCE]->global_count + env->functions[TARGET]->global_count <
        MOST_NAMED_OBJECTS)
        name_globals(env);
    else
        objects->refusal = "there are more than 4000 globals";
    survey(env, SOURCE, PASS_THE_REST);
    if (objects->hidden.count)
        survey(env, TARGET, PASS_BY_NAME);
    survey(env, TARGET, PASS_THE_REST);
    note_selected(env);
    if (objects->hidden.count >= MOST_NAMED_OBJECTS)
        objects->refusal = "there are more than 4000 allocas";
    for (uint32_t i = 0; i < objects->hidden.count; i++) {
        NamedObject *object = objects->hidden.items[i];
        place(env, object, object->locals[object->locals[SOURCE] ? SOURCE : TARGET]->name);
        if (object->is_variable)
            object->length =
                term_variable(env->t, object->address_bits, ROLE_INPUT, FLAVOR_INTEGER, "size");
    }
    for (uint32_t i = 0; i < objects->heap_count; i++)
        VEC_PUSH(env->arena, objects->hidden, new_object(env, FIRST_HEAP_OBJECT + i));
}

Term outside_object(Environment *env, Term arbitrary)
{
    Terms *t = env->t;
    Term object = term_zext(t, term_zext(t, arbitrary, OUTSIDE_OBJECT_BITS), OBJECT_BITS);
    for (uint32_t i = 0; i < env->objects->compared.count; i++) {
        Term constant = object_term(t, env->objects->compared.items[i]->number);
        object = term_ite(t, term_eq(t, arbitrary, constant), constant, object);
    }
    return object;
}

Term errno_object(Environment *env)
{
    Term number = environment_variable(env, "errno", 0, OUTSIDE_OBJECT_BITS, FLAVOR_OBJECT);
    return env->objects->errno_object = term_zext(env->t, number, OBJECT_BITS);
}

Term argument_object(Environment *env, uint32_t parameter)
{
    Terms *t = env->t;
    const Attributes *attributes = env->functions[SOURCE]->parameters[parameter]->attributes;
    uint32_t number = FIRST_NOALIAS_OBJECT + parameter;
    if (attributes && attributes->noalias && number < FIRST_HEAP_OBJECT) {
        VEC_PUSH(env->arena, env->objects->hidden, new_object(env, number));
        return object_term(t, number);
    }
    uint32_t bits = env->objects->compared.count ? OBJECT_BITS : OUTSIDE_OBJECT_BITS;
    Term any = term_variable(t, bits, ROLE_INPUT, FLAVOR_OBJECT, "object");
    return outside_object(env, term_zext(t, any, OBJECT_BITS));
}
