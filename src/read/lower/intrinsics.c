/* Intrinsics. Those that have an opcode are named in the opcode table, and the others here. One
 * that is in neither stands as an opaque call, with the attributes that LLVM gives it. */
#include "read/lower/lower.h"

static const struct {
    const char *names;
    KnownCallee callee;
} rows[] = {
    {"expect.with.probability", {.treatment = TREAT_AS_OPCODE, .opcode = OP_EXPECT}},
    {"memcpy.inline", {.treatment = TREAT_AS_OPCODE, .opcode = OP_MEMCPY}},
    {"memset.inline", {.treatment = TREAT_AS_OPCODE, .opcode = OP_MEMSET}},
    {"masked.udiv", {.treatment = TREAT_AS_MASKED, .opcode = OP_UDIV}},
    {"masked.sdiv", {.treatment = TREAT_AS_MASKED, .opcode = OP_SDIV}},
    {"masked.urem", {.treatment = TREAT_AS_MASKED, .opcode = OP_UREM}},
    {"masked.srem", {.treatment = TREAT_AS_MASKED, .opcode = OP_SREM}},
    {"vscale", {.treatment = TREAT_AS_VSCALE}},
    {"stepvector", {.treatment = TREAT_AS_STEPS}},
    {"experimental.widenable.condition", {.treatment = TREAT_AS_CHOICE}},
    {"ssa.copy threadlocal.address", {.treatment = TREAT_AS_IDENTITY}},
    {"donothing dbg.declare dbg.value dbg.assign dbg.label pseudoprobe var.annotation",
     {.treatment = TREAT_AS_NOTHING}},
    {"sin cos tan asin acos atan atan2 sinh cosh tanh sincos sincospi pow powi exp exp2 exp10 log "
     "log2 log10",
     {.kind = CALLEE_INEXACT}},
    {"trap debugtrap ubsantrap", {.kind = CALLEE_UNKNOWN}},
};

/* LLVM 22 knows none of LLVM 23's intrinsics, so neither their names nor their types. */
static size_t newer_base_length(LLVMValueRef function, const char *base)
{
    size_t length = strcspn(base, ".");
    bool is_masked = word_among(base, length, "masked") && base[length];
    length += is_masked ? 1 + strcspn(base + length + 1, ".") : 0;
    LLVMTypeRef signature = LLVMGlobalGetValueType(function), type = LLVMGetReturnType(signature);
    if (!word_among(base, length, "pext pdep masked.udiv masked.sdiv masked.urem masked.srem") ||
        LLVMCountParams(function) != 2U + is_masked)
        return 0;
    bool is_vector = LLVMGetTypeKind(type) == LLVMVectorTypeKind ||
                     LLVMGetTypeKind(type) == LLVMScalableVectorTypeKind;
    if (LLVMGetTypeKind(is_vector ? LLVMGetElementType(type) : type) != LLVMIntegerTypeKind ||
        LLVMTypeOf(LLVMGetParam(function, 0)) != type ||
        LLVMTypeOf(LLVMGetParam(function, 1)) != type)
        return 0;
    if (!is_masked)
        return length;
    LLVMTypeRef mask = LLVMTypeOf(LLVMGetParam(function, 2));
    bool is_mask = is_vector && LLVMGetTypeKind(mask) == LLVMGetTypeKind(type) &&
                   LLVMGetVectorSize(mask) == LLVMGetVectorSize(type) &&
                   LLVMGetElementType(mask) == LLVMInt1TypeInContext(LLVMGetTypeContext(type));
    return is_mask ? length : 0;
}

/* The length of the name without "llvm." and the types that follow it. */
static size_t base_length(LLVMValueRef function, const char *name)
{
    unsigned id = LLVMGetIntrinsicID(function);
    size_t length = strlen("llvm.");
    if (!id)
        return newer_base_length(function, name + length);
    while (name[length]) {
        length += 1 + strcspn(name + length + 1, ".");
        if (LLVMLookupIntrinsicID(name, length) == id)
            break;
    }
    return length - strlen("llvm.");
}

KnownCallee classify_intrinsic(LLVMValueRef function)
{
    size_t length = base_length(function, value_name(function));
    const char *base = value_name(function) + strlen("llvm.");
    KnownCallee callee = {.kind = CALLEE_OPAQUE};
    for (int opcode = 0; opcode < OPCODE_COUNT; opcode++)
        if (opcode_info[opcode].form == FORM_INTRINSIC &&
            word_among(base, length, opcode_info[opcode].name))
            callee = (KnownCallee){.treatment = TREAT_AS_OPCODE, .opcode = (Opcode)opcode};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (word_among(base, length, rows[i].names))
            callee = rows[i].callee;
    if (!classify_vector_intrinsic(base, length, &callee))
        classify_shift(base, length, &callee);
    if (callee.treatment != TREAT_AS_CALL)
        callee.kind = CALLEE_OPAQUE;
    return callee;
}

/* A cast to its own type, so that the call keeps its name, line and attributes. */
static void become_copy(Value *value, const Value *operand)
{
    value->opcode = OP_BITCAST;
    value->operand_count = 1;
    value->operands[0] = operand;
}

static const Value *poison_integer(Lowering *lowering, const Type *type)
{
    return lower_value(lowering,
                       LLVMGetPoison(LLVMIntTypeInContext(lowering->module->context, type->bits)));
}

static const Value *vscale_constant(Lowering *lowering, const Type *type)
{
    unsigned vscale = lowering->function->vscale;
    lowering->function->scalable = lowering->function->reads_vscale = true;
    if (type->bits >= 32 || !(vscale >> type->bits))
        return integer_constant(lowering, type, vscale);
    return poison_integer(lowering, type);
}

static const Value *step_vector(Lowering *lowering, const Type *type)
{
    lowering->function->reads_vscale |= type->scalable;
    Value *steps = new_aggregate(lowering, type);
    for (uint32_t i = 0; i < steps->operand_count; i++)
        steps->operands[i] = integer_constant(lowering, type->element, i);
    return steps;
}

/* The index of a scalable subvector counts in units of vscale. */
static void scale_index(Lowering *lowering, Value *value, const Type *subvector)
{
    const Value **index = &value->operands[value->operand_count - 1];
    if (subvector->scalable)
        *index = integer_constant(lowering, (*index)->type,
                                  bits_low((*index)->bits) * lowering->function->vscale);
}

/* The Language Reference does not say what becomes of an exponent that does not fit. */
static bool is_plain_frexp(Lowering *lowering, Value operation)
{
    operation.opcode = OP_FREXP;
    return type_scalar(operation.type->fields[1])->bits >
               type_scalar(operation.type->fields[0])->exponent_bits &&
           !float_obstacle(lowering, &operation);
}

static bool become_opcode(Lowering *lowering, Opcode opcode, Value *value, Call *call)
{
    if (opcode == OP_FREXP && !is_plain_frexp(lowering, *value))
        return false;
    bool copies = opcode == OP_MEMCPY || opcode == OP_MEMMOVE || opcode == OP_MEMSET;
    if (copies && !bits_is_zero(value->operands[3]->bits)) {
        call->kind = CALLEE_VOLATILE;
        call->effects = volatile_effects(true);
        return false;
    }
    value->opcode = opcode;
    if (opcode == OP_EXPECT)
        value->operand_count = 2;
    else if (opcode == OP_VECTOR_EXTRACT)
        scale_index(lowering, value, value->type);
    else if (opcode == OP_VECTOR_INSERT)
        scale_index(lowering, value, value->operands[1]->type);
    return true;
}

/* A lane that is disabled divides by 1, and is poison. */
static bool become_masked(Lowering *lowering, Opcode opcode, Value *value)
{
    if (value->operand_attributes)
        return false;
    const Type *type = value->type;
    const Value *mask = value->operands[2];
    lowering->function->masks_division |= !attributes_or_none(mask->attributes)->noundef;
    Value *ones = new_aggregate(lowering, type), *poison = NEW(lowering->arena, Value);
    *poison = (Value){.kind = VALUE_POISON, .type = type};
    for (uint32_t i = 0; i < ones->operand_count; i++)
        ones->operands[i] = integer_constant(lowering, type->element, 1);
    const Value *divisor = EMIT(lowering, OP_SELECT, type, mask, value->operands[1], ones);
    const Value *result = EMIT(lowering, opcode, type, value->operands[0], divisor);
    become(lowering, value, OP_SELECT, 3, (const Value *[]){mask, result, poison});
    return true;
}

bool lower_intrinsic(Lowering *lowering, const KnownCallee *callee, Value *value, Call *call)
{
    if (callee->treatment == TREAT_AS_OPCODE)
        return admit_vector_operation(lowering, value, callee->opcode) &&
               become_opcode(lowering, callee->opcode, value, call);
    if (callee->treatment == TREAT_AS_EXPANSION)
        return expand_intrinsic(lowering, callee, value);
    if (callee->treatment == TREAT_AS_MASKED)
        return become_masked(lowering, callee->opcode, value);
    if (callee->treatment == TREAT_AS_SHIFT)
        expand_shift(lowering, callee, value);
    else if (callee->treatment == TREAT_AS_VSCALE)
        become_copy(value, vscale_constant(lowering, value->type));
    else if (callee->treatment == TREAT_AS_STEPS)
        become_copy(value, step_vector(lowering, value->type));
    else if (callee->treatment == TREAT_AS_CHOICE)
        become(lowering, value, OP_FREEZE, 1,
               (const Value *[]){poison_integer(lowering, value->type)});
    else
        become_copy(value, value->operands[0]);
    return true;
}

static const struct {
    const char *tag;
    BundleKind kind;
    unsigned fewest, most; /* operands */
} assumptions[] = {
    {"nonnull", BUNDLE_NONNULL, 1, 1},
    {"noundef", BUNDLE_NOUNDEF, 1, 1},
    {"align", BUNDLE_ALIGN, 2, 3},
    {"dereferenceable", BUNDLE_DEREFERENCEABLE, 2, 2},
};

static void lower_assumption(Lowering *lowering, LLVMOperandBundleRef source, Value *value,
                             Bundle *bundles)
{
    size_t length;
    const char *tag = LLVMGetOperandBundleTag(source, &length);
    unsigned count = LLVMGetNumOperandBundleArgs(source);
    if (word_among(tag, length, "ignore cold"))
        return;
    for (size_t i = 0; i < COUNT_OF(assumptions); i++) {
        if (!word_among(tag, length, assumptions[i].tag) || count < assumptions[i].fewest ||
            count > assumptions[i].most)
            continue;
        Bundle bundle = {assumptions[i].kind, value->operand_count, count};
        for (unsigned j = 0; j < count; j++) {
            const Value *operand = lower_value(lowering, LLVMGetOperandBundleArgAtIndex(source, j));
            value->operands[value->operand_count++] = operand;
            if (bundle.kind != BUNDLE_NOUNDEF &&
                operand->type->kind != (j ? TYPE_INTEGER : TYPE_POINTER))
                refuse(lowering, "the assumption \"%s\" on %s is not modelled", assumptions[i].tag,
                       operand->type->name);
        }
        bundles[value->bundle_count++] = bundle;
        return;
    }
    refuse(lowering, "the assumption \"%.*s\" is not modelled", (int)length, tag);
}

void lower_assumptions(Lowering *lowering, LLVMValueRef source, Value *value)
{
    unsigned count = LLVMGetNumOperandBundles(source);
    Bundle *bundles = NEW_ARRAY(lowering->arena, Bundle, count);
    value->bundles = bundles;
    for (unsigned i = 0; i < count; i++) {
        LLVMOperandBundleRef bundle = LLVMGetOperandBundleAtIndex(source, i);
        lower_assumption(lowering, bundle, value, bundles);
        LLVMDisposeOperandBundle(bundle);
    }
}
