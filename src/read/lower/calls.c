/* Calls: their callees, arguments, bundles and attributes. */
#include "read/lower/lower.h"

static const KnownCallee *classify(Module *module, LLVMValueRef function)
{
    KnownCallee *callee = map_get_pointer(&module->callees, function);
    if (callee)
        return callee;
    callee = NEW(&module->arena, KnownCallee);
    const char *name = value_name(function);
    if (strncmp(name, "llvm.", 5) == 0)
        *callee = classify_intrinsic(function);
    else if (LLVMIsDeclaration(function))
        *callee = classify_library_function(name);
    else
        callee->kind = CALLEE_DEFINED;
    map_put_pointer(&module->callees, function, callee);
    return callee;
}

Text call_signature(Lowering *lowering, const Value *value)
{
    Text signature = {.arena = lowering->arena};
    text_printf(&signature, "%s (", value->type->name);
    for (uint32_t i = 0; i < value->operand_count; i++)
        text_printf(&signature, "%s%s", i ? ", " : "", value->operands[i]->type->name);
    text_puts(&signature, ")");
    return signature;
}

/* A call while it is being lowered. */
typedef struct Site {
    LLVMValueRef source, target;
    LLVMValueRef function; /* the target, if it is a function and is called as it is declared */
    Value *value;
    Call *call;
    Attributes *operand_attributes;
    CalleeAttributes *declared; /* if there is a function */
    Settings settings;
    Text particulars; /* of the signature, after the types */
} Site;

static void add_operand(Lowering *lowering, Value *value, LLVMValueRef operand)
{
    value->operands[value->operand_count++] = lower_value(lowering, operand);
}

static void lower_arguments(Lowering *lowering, Site *site)
{
    Value *value = site->value;
    /* LLVM's count takes in the bundles' values and the callee. */
    unsigned room = (unsigned)LLVMGetNumOperands(site->source);
    value->operands = NEW_ARRAY(lowering->arena, const Value *, room);
    site->operand_attributes = NEW_ARRAY(lowering->arena, Attributes, room);
    Attributes *declared = NEW_ARRAY(lowering->arena, Attributes, site->function ? room : 0);
    for (unsigned i = 0; i < LLVMGetNumArgOperands(site->source); i++) {
        LLVMValueRef argument = LLVMGetOperand(site->source, i);
        if (LLVMGetValueKind(argument) == LLVMMetadataAsValueValueKind) {
            text_printf(&site->particulars, " metadata %s", describe_metadata(lowering, argument));
            continue;
        }
        Attributes *attributes = &site->operand_attributes[value->operand_count];
        bool any = site->function && add_attributes(lowering, site->function, i + 1, attributes);
        if (any)
            declared[value->operand_count] = *attributes;
        if (add_attributes(lowering, site->source, i + 1, attributes) || any)
            value->operand_attributes = site->operand_attributes;
        add_operand(lowering, value, argument);
    }
    Attributes result = {0};
    bool any = site->function &&
               add_attributes(lowering, site->function, LLVMAttributeReturnIndex, &result);
    if (site->function) {
        site->call->declared = site->declared = NEW(lowering->arena, CalleeAttributes);
        *site->declared = (CalleeAttributes){.result = result, .operands = declared};
    }
    if (add_attributes(lowering, site->source, LLVMAttributeReturnIndex, &result) || any)
        value->attributes = arena_copy(lowering->arena, &result, sizeof result);
}

/* A bundle overrides what the callee says of memory, though not what the call says. */
static void lower_bundles(Lowering *lowering, Site *site)
{
    Effects *effects = &site->call->effects;
    for (unsigned i = 0; i < LLVMGetNumOperandBundles(site->source); i++) {
        LLVMOperandBundleRef bundle = LLVMGetOperandBundleAtIndex(site->source, i);
        size_t length;
        const char *tag = LLVMGetOperandBundleTag(bundle, &length);
        unsigned count = LLVMGetNumOperandBundleArgs(bundle);
        text_printf(&site->particulars, " [\"%.*s\" %u]", (int)length, tag, count);
        for (unsigned j = 0; j < count; j++)
            add_operand(lowering, site->value, LLVMGetOperandBundleArgAtIndex(bundle, j));
        unsigned still_denied = word_among(tag, length, "kcfi ptrauth") ? ACCESS_ALL
                                : word_among(tag, length, "deopt")      ? ACCESS_WRITE
                                                                        : 0;
        for (Location location = 0; location < LOCATION_COUNT; location++)
            effects->denied[location] &= still_denied;
        effects->speculatable = false;
        LLVMDisposeOperandBundle(bundle);
    }
}

static const char *name_assembly(Lowering *lowering, LLVMValueRef assembly)
{
    size_t code_length, constraints_length;
    const char *code = LLVMGetInlineAsmAsmString(assembly, &code_length);
    const char *constraints = LLVMGetInlineAsmConstraintString(assembly, &constraints_length);
    return arena_printf(lowering->arena, "asm%s%s%s%s \"%.*s\", \"%.*s\"",
                        LLVMGetInlineAsmHasSideEffects(assembly) ? " sideeffect" : "",
                        LLVMGetInlineAsmNeedsAlignedStack(assembly) ? " alignstack" : "",
                        LLVMGetInlineAsmDialect(assembly) ? " inteldialect" : "",
                        LLVMGetInlineAsmCanUnwind(assembly) ? " unwind" : "", (int)code_length,
                        code, (int)constraints_length, constraints);
}

static void name_callee(Lowering *lowering, Site *site)
{
    Call *call = site->call;
    LLVMTypeRef type = LLVMGetCalledFunctionType(site->source);
    if (LLVMIsFunctionVarArg(type))
        text_printf(&site->particulars, " variadic after %u", LLVMCountParamTypes(type));
    if (LLVMGetInstructionCallConv(site->source) != LLVMCCallConv)
        text_printf(&site->particulars, " cc %u", LLVMGetInstructionCallConv(site->source));
    if (LLVMIsFunctionVarArg(LLVMGlobalGetValueType(lowering->source)) &&
        LLVMIsACallInst(site->source) &&
        LLVMGetTailCallKind(site->source) == LLVMTailCallKindMustTail)
        text_puts(&site->particulars, " with the caller's arguments");
    if (LLVMIsAInlineAsm(site->target)) {
        call->kind = CALLEE_OPAQUE;
        call->name = name_assembly(lowering, site->target);
        call->effects.nounwind |= !LLVMGetInlineAsmCanUnwind(site->target);
    } else if (LLVMIsAFunction(site->target)) {
        call->name =
            arena_printf(lowering->arena, "@%s", global_name(lowering->module, site->target));
        /* This may well be undefined, and optimizers take it to be. */
        if (!site->function) {
            call->kind = CALLEE_OPAQUE;
            text_puts(&site->particulars, " unlike the callee's");
        }
    } else {
        add_operand(lowering, site->value, site->target);
    }
}

static bool may_be_builtin(Lowering *lowering, const Site *site)
{
    const char *own = arena_printf(&lowering->scratch, "no-builtin-%s", value_name(site->function));
    return site->settings.builtin ||
           (!site->settings.nobuiltin && !string_attribute(lowering, lowering->source, own) &&
            !string_attribute(lowering, lowering->source, "no-builtins"));
}

static bool is_tail_call(LLVMValueRef source)
{
    LLVMTailCallKind kind =
        LLVMIsACallInst(source) ? LLVMGetTailCallKind(source) : LLVMTailCallKindNone;
    return kind == LLVMTailCallKindTail || kind == LLVMTailCallKindMustTail;
}

/* An opcode keeps only the attributes of values, and a copy's noalias. So the call must promise
 * nothing else that the operation does not keep. */
static bool promises_too_much(const Site *site, Opcode opcode, bool is_intrinsic)
{
    const Value *value = site->value;
    const Effects *effects = &site->call->effects;
    bool touches_memory = opcode_info[opcode].group == GROUP_MEMORY;
    bool is_lifetime = opcode == OP_LIFETIME_START || opcode == OP_LIFETIME_END;
    bool too_much = effects->noreturn ||
                    effects->creates_no_poison > site->declared->effects.creates_no_poison ||
                    (attributes_or_none(value->attributes)->noalias) ||
                    (touches_memory && is_intrinsic &&
                     memcmp(effects->denied, site->declared->effects.denied, LOCATION_COUNT) != 0);
    for (uint32_t i = 0; i < value->operand_count; i++) {
        const Attributes *given = &site->operand_attributes[i];
        bool is_read = opcode == OP_MASKED_LOAD || opcode == OP_MASKED_GATHER ||
                       (i == 1 && opcode_has(opcode, TRAIT_READS));
        int access = is_lifetime ? ACCESS_ALL : is_read ? ACCESS_READ : ACCESS_WRITE;
        bool is_result =
            !i && !is_intrinsic && touches_memory && strcmp(site->call->name, "@mempcpy") != 0;
        too_much |= (given->returned && !is_result) || given->initializes.count ||
                    given->dead_on_return || (touches_memory && (given->denied_access & access));
        too_much |= value->type->kind != TYPE_VOID && (!touches_memory || !is_intrinsic) && !i &&
                    (given->denied_return_captures &
                     ~(is_intrinsic ? site->declared->operands[i].denied_return_captures : 0));
        too_much |= given->byval || (given->abi && !word_among(given->abi, strlen(given->abi),
                                                               "signext zeroext noext"));
    }
    return too_much;
}

/* Optimizers add these to the library's functions, of which they are simply true. */
static void drop_allocator_attributes(Site *site)
{
    site->call->effects.opaque = site->declared->effects.opaque = (Texts){0};
    for (uint32_t i = 0; i < site->value->operand_count; i++) {
        const char **abi = &site->operand_attributes[i].abi;
        *abi = same_text(*abi, "allocptr") || same_text(*abi, "allocalign") ? NULL : *abi;
    }
}

static void describe_builtin(Site *site, const KnownCallee *callee, bool is_builtin)
{
    if (is_builtin)
        drop_allocator_attributes(site);
    else if (!callee->never_returns)
        text_puts(&site->particulars, " nobuiltin");
}

/* True if the call has become an opcode. */
static bool apply_knowledge(Lowering *lowering, Site *site, const KnownCallee *callee)
{
    Call *call = site->call;
    call->kind = callee->kind;
    bool is_library = callee->kind == CALLEE_LIBRARY;
    bool is_plain =
        !site->particulars.length &&
        (callee->treatment == TREAT_AS_CALL || callee->treatment == TREAT_AS_ALLOCATOR ||
         !promises_too_much(site, callee->opcode, !is_library));
    if (!is_library) {
        bool adds_nosync = call->effects.nosync > site->declared->effects.nosync;
        bool is_opcode = callee->treatment != TREAT_AS_CALL && is_plain &&
                         lower_intrinsic(lowering, callee, site->value, call);
        call->effects.nosync |= adds_nosync;
        return is_opcode;
    }
    bool is_builtin = may_be_builtin(lowering, site);
    describe_builtin(site, callee, is_builtin);
    call->effects.noreturn |= is_builtin && callee->never_returns;
    call->exits = is_builtin && call->effects.noreturn && !callee->prototype;
    /* Of exit and abort, optimizers know no more than that they do not return. */
    if (!is_builtin || call->exits)
        call->kind = CALLEE_UNKNOWN;
    else if (is_plain && !site->settings.strictfp && !call->effects.noreturn)
        return lower_library_call(lowering, callee, site->value, call);
    return false;
}

static bool declare_scope(Lowering *lowering, LLVMValueRef source, Value *value)
{
    value->opcode = OP_SCOPE_DECL;
    Scopes scopes = lower_scopes(lowering, LLVMGetOperand(source, 0));
    edit_metadata(lowering, value)->scopes = scopes;
    return scopes.count == 1;
}

/* The Language Reference denies a speculatable function all effects, yet allows that the number of
 * its calls is observed. If it may write, then, neither a proof nor a refutation can drop a call.
 */
static bool is_doubly_described(const Effects *effects)
{
    return effects->speculatable && !(denied_everywhere(effects) & ACCESS_WRITE);
}

static bool promises_an_end(Lowering *lowering, LLVMValueRef function)
{
    return attribute_arguments(lowering, function, "willreturn") ||
           attribute_arguments(lowering, function, "norecurse");
}

/* Does the callee lead back to the function at hand, by way of functions that promise an end? Such
 * promises would only rest on each other. */
static bool closes_cycle(Lowering *lowering, LLVMValueRef callee)
{
    if (!promises_an_end(lowering, callee) || !promises_an_end(lowering, lowering->source))
        return false;
    Arena arena = {0};
    Map seen = {.arena = &arena};
    VEC(LLVMValueRef) callers = {0};
    VEC_PUSH(&arena, callers, lowering->source);
    for (uint32_t i = 0; i < callers.count; i++) {
        for (LLVMUseRef use = LLVMGetFirstUse(callers.items[i]); use; use = LLVMGetNextUse(use)) {
            LLVMValueRef user = LLVMIsAInstruction(LLVMGetUser(use));
            LLVMValueRef caller =
                user ? LLVMGetBasicBlockParent(LLVMGetInstructionParent(user)) : NULL;
            if (caller && !map_get_pointer(&seen, caller) && promises_an_end(lowering, caller)) {
                map_put_pointer(&seen, caller, caller);
                VEC_PUSH(&arena, callers, caller);
            }
        }
    }
    bool closes = map_get_pointer(&seen, callee);
    arena_free(&arena);
    return closes;
}

static LLVMValueRef matching_function(LLVMValueRef source, LLVMValueRef target)
{
    bool matches = LLVMIsAFunction(target) &&
                   LLVMGlobalGetValueType(target) == LLVMGetCalledFunctionType(source) &&
                   LLVMGetFunctionCallConv(target) == LLVMGetInstructionCallConv(source);
    return matches ? target : NULL;
}

bool lower_call(Lowering *lowering, LLVMValueRef source, Value *value)
{
    Site site = {.source = source,
                 .target = LLVMGetCalledValue(source),
                 .value = value,
                 .call = NEW(lowering->arena, Call),
                 .particulars = {.arena = &lowering->scratch}};
    site.function = matching_function(source, site.target);
    const KnownCallee *callee = site.function ? classify(lowering->module, site.function) : NULL;
    unsigned noreturn = LLVMGetEnumAttributeKindForName("noreturn", strlen("noreturn"));
    if (callee && (callee->treatment == TREAT_AS_NOTHING || callee->opcode == OP_SCOPE_DECL) &&
        LLVMGetCallSiteEnumAttribute(source, LLVMAttributeFunctionIndex, noreturn))
        refuse(lowering, "noreturn on @%s is not modelled", value_name(site.function));
    if (callee && callee->treatment == TREAT_AS_NOTHING)
        return false;
    if (callee && callee->treatment == TREAT_AS_OPCODE && callee->opcode == OP_SCOPE_DECL)
        return declare_scope(lowering, source, value);
    bool assumes = callee && callee->treatment == TREAT_AS_OPCODE && callee->opcode == OP_ASSUME;

    lower_arguments(lowering, &site);
    if (site.function)
        add_effects(lowering, site.function, &site.call->effects, &site.settings);
    if (assumes)
        lower_assumptions(lowering, source, value);
    else
        lower_bundles(lowering, &site);
    if (site.declared) {
        LLVMLinkage linkage = LLVMGetLinkage(site.function);
        site.call->kind = callee->kind == CALLEE_DEFINED ? CALLEE_DEFINED : site.call->kind;
        /* nocallback says nothing of a function in the module. */
        site.call->effects.nocallback &= callee->kind != CALLEE_DEFINED;
        site.declared->effects = site.call->effects;
        site.declared->operand_count = LLVMGetNumArgOperands(source);
        site.declared->is_exact = callee->kind == CALLEE_DEFINED &&
                                  (linkage == LLVMExternalLinkage ||
                                   linkage == LLVMInternalLinkage || linkage == LLVMPrivateLinkage);
        site.declared->closes_cycle =
            callee->kind == CALLEE_DEFINED && closes_cycle(lowering, site.function);
    }
    site.call->is_tail = is_tail_call(source);
    add_effects(lowering, source, &site.call->effects, &site.settings);
    name_callee(lowering, &site);
    /* Its memory must stay as it is, as if another thread were reading that. */
    if (calls_intrinsic(site.call, "invariant.start")) {
        site.call->effects.nosync = false;
        site.operand_attributes[1].denied_captures &= ~CAPTURE_READ_PROVENANCE;
    }
    /* It ends allocas, as free ends other objects. */
    site.call->effects.nofree &= !calls_intrinsic(site.call, "stackrestore");
    /* Its being convergent only keeps it from being folded early. */
    if (site.settings.unmodelled_in_call && !calls_intrinsic(site.call, "is.constant"))
        refuse(lowering, "a %s call is not modelled", site.settings.unmodelled_in_call);
    if (LLVMIsAInvokeInst(source) && !site.call->effects.nounwind &&
        !is_plain_invoke(lowering, source)) {
        /* So it is like a call that has become an invoke where it was inlined. */
        if (callee && callee->kind == CALLEE_LIBRARY)
            describe_builtin(&site, callee, may_be_builtin(lowering, &site));
        hold_unwinding(lowering, value, site.call, &site.particulars);
    }
    if (lowering->refusal)
        return false;

    if (callee && !lowering->unwinding_held && apply_knowledge(lowering, &site, callee)) {
        Value *operation = lowering->stand_in ? lowering->stand_in : value;
        if (site.call->is_tail && opcode_info[operation->opcode].group == GROUP_MEMORY)
            edit_metadata(lowering, value)->tail = true;
        return true;
    }
    if ((site.settings.is_allocator || is_doubly_described(&site.call->effects)) &&
        site.call->kind == CALLEE_UNKNOWN)
        site.call->kind = CALLEE_LIBRARY;
    Text signature = call_signature(lowering, value);
    text_puts(&signature, text_string(&site.particulars));
    site.call->signature = signature.chars;
    value->opcode = OP_CALL;
    value->call = site.call;
    unconstrain(lowering, source, value);
    return true;
}
