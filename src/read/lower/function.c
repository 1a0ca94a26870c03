/* Lowers a function: its header, the order of its blocks, and the names and lines of its values. */
#include "ir/idle_scopes.h"
#include "read/lower/lower.h"
#include "read/text/newer.h"

#include <stdlib.h>

void refuse(Lowering *lowering, const char *format, ...)
{
    if (lowering->refusal)
        return;
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vprintf(lowering->arena, format, arguments);
    va_end(arguments);
    lowering->refusal = message;
}

bool descend(Lowering *lowering)
{
    if (lowering->depth == LIMIT_NESTING) {
        refuse(lowering, "a type, a constant or metadata is nested deeper than the limit of %d",
               LIMIT_NESTING);
        return false;
    }
    lowering->depth++;
    return true;
}

static const char *unless_ieee(const char *mode)
{
    return !mode || !*mode || word_among(mode, strlen(mode), "ieee ieee,ieee") ? NULL : mode;
}

/* LLVM 22's parser gives two strings, and LLVM 23's one attribute. */
static void lower_denormal_modes(Lowering *lowering)
{
    const char *modes[2] = {string_attribute(lowering, lowering->source, "denormal-fp-math"),
                            string_attribute(lowering, lowering->source, "denormal-fp-math-f32")};
    const char *arguments = attribute_arguments(lowering, lowering->source, "denormal_fpenv");
    Lexer lexer = string_lexer(arguments ? arguments : "");
    if (arguments && !read_denormal_modes(&lowering->scratch, &lexer, modes))
        refuse(lowering, "the attribute denormal_fpenv%s is not modelled", arguments);
    lowering->denormal_modes[0] = unless_ieee(modes[0]);
    lowering->denormal_modes[1] = unless_ieee(modes[1] ? modes[1] : modes[0]);
}

static void lower_function_attributes(Lowering *lowering, unsigned vscale)
{
    static const char *const float_promises[] = {"no-nans-fp-math", "no-infs-fp-math",
                                                 "no-signed-zeros-fp-math"};
    Function *function = lowering->function;
    Settings settings = {.smallest_vscale = 1};
    add_effects(lowering, lowering->source, &function->effects, &settings);
    if (settings.unmodelled_in_body)
        refuse(lowering, "a %s function is not modelled", settings.unmodelled_in_body);
    if (LLVMHasPrologueData(lowering->source))
        refuse(lowering, "prologue data is not modelled");
    function->null_pointer_is_valid = settings.null_pointer_is_valid;
    function->vscale = vscale > settings.smallest_vscale ? vscale : settings.smallest_vscale;
    function->vscale_is_largest =
        settings.largest_vscale && function->vscale >= settings.largest_vscale;
    if (function->vscale_is_largest)
        function->vscale = settings.largest_vscale;

    /* Whether this matters shows in what a proof assumes. */
    function->dereferenceable_only_on_entry =
        module_would_have(lowering->module, DEREFERENCEABLE_ONLY_AT_DEFINITION);
    lowering->strictfp = settings.strictfp;
    lower_denormal_modes(lowering);
    for (size_t i = 0; i < COUNT_OF(float_promises); i++) {
        const char *setting = string_attribute(lowering, lowering->source, float_promises[i]);
        if (setting && strcmp(setting, "true") == 0)
            texts_add(lowering->arena, &function->effects.opaque, float_promises[i]);
    }
}

/* Walks LLVM's values and the file's text side by side, in the order of the file. */
typedef struct Naming {
    Body body;
    bool aligned; /* the text has one statement for each instruction */
    uint32_t next_statement, next_label;
    unsigned long next_number;
} Naming;

/* An unnamed value keeps the number that the file gives it, if it gives one. */
static const char *name_value(Lowering *lowering, Naming *naming, LLVMValueRef value, Token written)
{
    if (*value_name(value))
        return spell_name(lowering->arena, '%', value_name(value));
    if (written.kind == TOKEN_LOCAL || written.kind == TOKEN_LABEL)
        naming->next_number = strtoul(written.start + (written.kind == TOKEN_LOCAL), NULL, 10);
    return arena_printf(lowering->arena, "%%%lu", naming->next_number++);
}

static void check_classes(Lowering *lowering, const Attributes *attributes, const Type *type)
{
    while (type->element)
        type = type->element;
    if (attributes && attributes->nofpclass && type->kind == TYPE_FLOAT &&
        type->float_kind >= FLOAT_X86_80)
        refuse(lowering, "nofpclass on %s is not modelled", type->name);
}

static const char *describe_frame(Lowering *lowering)
{
    LLVMValueRef source = lowering->source;
    Text text = {.arena = lowering->arena};
    if (LLVMIsFunctionVarArg(LLVMGlobalGetValueType(source)))
        text_puts(&text, "...");
    if (LLVMGetGC(source))
        text_printf(&text, " gc %s", LLVMGetGC(source));
    if (LLVMHasPrefixData(source))
        text_printf(
            &text, " prefix %s",
            take_message(&lowering->scratch, LLVMPrintValueToString(LLVMGetPrefixData(source))));
    return text.chars;
}

static void lower_signature(Lowering *lowering, Naming *naming)
{
    Function *function = lowering->function;
    LLVMValueRef source = lowering->source;
    function->result_type = lower_type(lowering, LLVMGetReturnType(LLVMGlobalGetValueType(source)));
    if (function->result_type->kind != TYPE_VOID)
        lower_type_of(lowering, LLVMGetPoison(LLVMGetReturnType(LLVMGlobalGetValueType(source))));
    add_attributes(lowering, source, LLVMAttributeReturnIndex, &function->result_attributes);
    check_classes(lowering, &function->result_attributes, function->result_type);
    if (LLVMGetFunctionCallConv(source) != LLVMCCallConv)
        add_abi(lowering, &function->result_attributes,
                arena_printf(&lowering->scratch, "cc%u", LLVMGetFunctionCallConv(source)));

    function->frame = describe_frame(lowering);
    function->parameter_count = LLVMCountParams(source);
    function->parameters = NEW_ARRAY(lowering->arena, const Value *, function->parameter_count);
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        LLVMValueRef parameter = LLVMGetParam(source, i);
        Token written =
            i < naming->body.parameters.count ? naming->body.parameters.items[i] : (Token){0};
        Value *value = NEW(lowering->arena, Value);
        *value = (Value){.kind = VALUE_PARAMETER,
                         .type = lower_type_of(lowering, parameter),
                         .id = function->value_count++,
                         .name = name_value(lowering, naming, parameter, written)};
        Attributes attributes = {0};
        if (add_attributes(lowering, source, i + 1, &attributes))
            value->attributes = arena_copy(lowering->arena, &attributes, sizeof attributes);
        check_classes(lowering, value->attributes, value->type);
        function->parameters[i] = value;
        map_put_pointer(&lowering->values, parameter, value);
    }
}

static uint32_t count_instructions(LLVMBasicBlockRef block)
{
    uint32_t count = 0;
    for (LLVMValueRef at = LLVMGetFirstInstruction(block); at; at = LLVMGetNextInstruction(at))
        count += !is_debug_call(at);
    return count;
}

static void declare_instruction(Lowering *lowering, Naming *naming, LLVMValueRef source,
                                const Block *block)
{
    Value *value = NEW(lowering->arena, Value);
    value->kind = VALUE_INSTRUCTION;
    value->block = block;
    Token written = {0};
    if (naming->aligned) {
        Statement statement = naming->body.instructions.items[naming->next_statement++];
        written = statement.first;
        value->line = module_line(lowering->module, written.line);
        value->text = statement_text(lowering->arena, statement);
    }
    if (LLVMGetTypeKind(LLVMTypeOf(source)) != LLVMVoidTypeKind)
        value->name = name_value(lowering, naming, source, written);
    map_put_pointer(&lowering->values, source, value);
}

/* Makes every block and instruction, with no meaning yet, so that any can be referred to. */
static void declare_blocks(Lowering *lowering, Naming *naming)
{
    uint64_t total = 0;
    LLVMBasicBlockRef entry = LLVMGetFirstBasicBlock(lowering->source);
    for (LLVMBasicBlockRef source = entry; source; source = LLVMGetNextBasicBlock(source))
        total += count_instructions(source);
    if (total > LIMIT_INSTRUCTIONS) {
        refuse(lowering, "the function has more instructions than the limit of %d",
               LIMIT_INSTRUCTIONS);
        return;
    }
    naming->aligned = total == naming->body.instructions.count;
    /* Only the entry is often left without a label. */
    uint32_t unlabelled = LLVMCountBasicBlocks(lowering->source) - naming->body.labels.count;
    for (LLVMBasicBlockRef source = entry; source; source = LLVMGetNextBasicBlock(source)) {
        bool labelled = !unlabelled || (unlabelled == 1 && source != entry);
        Block *block = NEW(lowering->arena, Block);
        block->name =
            name_value(lowering, naming, LLVMBasicBlockAsValue(source),
                       labelled ? naming->body.labels.items[naming->next_label++] : (Token){0});
        map_put_pointer(&lowering->blocks, source, block);
        for (LLVMValueRef at = LLVMGetFirstInstruction(source); at; at = LLVMGetNextInstruction(at))
            if (!is_debug_call(at))
                declare_instruction(lowering, naming, at, block);
    }
}

/* The blocks that the entry reaches, in reverse postorder; these get a list of instructions.
 * Successors are visited last to first, so that the order is near to that of the file. */
static LLVMBasicBlockRef *order_blocks(Lowering *lowering)
{
    typedef struct Visit {
        LLVMBasicBlockRef block;
        unsigned successors_left;
    } Visit;
    unsigned total = LLVMCountBasicBlocks(lowering->source), first = total, depth = 0;
    LLVMBasicBlockRef *order = NEW_ARRAY(&lowering->scratch, LLVMBasicBlockRef, total);
    Visit *stack = NEW_ARRAY(&lowering->scratch, Visit, total);
    LLVMBasicBlockRef next = LLVMGetFirstBasicBlock(lowering->source);
    do {
        Block *block = next ? map_get_pointer(&lowering->blocks, next) : NULL;
        if (block && !block->instructions) {
            block->instructions = NEW(lowering->arena, const Value *);
            stack[depth++] = (Visit){next, LLVMGetNumSuccessors(LLVMGetBasicBlockTerminator(next))};
        }
        Visit *top = &stack[depth - 1];
        next = NULL;
        if (top->successors_left)
            next =
                LLVMGetSuccessor(LLVMGetBasicBlockTerminator(top->block), --top->successors_left);
        else
            order[--first] = stack[--depth].block;
    } while (depth);
    lowering->function->block_count = total - first;
    return order + first;
}

static void check_floats(Lowering *lowering, Value *value)
{
    const char *obstacle =
        value == lowering->unconstrained ? NULL : float_obstacle(lowering, value);
    if (obstacle && !fold_denormal_mode(lowering, value))
        refuse(lowering, "%s %s is not modelled",
               value->call && value->call->name ? value->call->name
                                                : opcode_info[value->opcode].name,
               obstacle);
    check_classes(lowering, value->attributes, value->type);
    for (uint32_t i = 0; value->operand_attributes && i < value->operand_count; i++)
        check_classes(lowering, &value->operand_attributes[i], value->operands[i]->type);
}

/* The others mean the same by nsz in every release. */
static bool nsz_depends_on_release(Opcode opcode)
{
    return opcode != OP_SELECT && opcode != OP_PHI && opcode != OP_FCMP && opcode != OP_UITOFP &&
           opcode != OP_SITOFP;
}

static void append_instruction(Lowering *lowering, Value *value)
{
    value->nsz_only_on_operands = (value->flags & FLAG_NSZ) && nsz_depends_on_release(value->opcode)
                                      ? module_has(lowering->module, NSZ_ONLY_ON_OPERANDS)
                                      : module_would_have(lowering->module, NSZ_ONLY_ON_OPERANDS);
    value->id = lowering->function->value_count++;
    VEC_PUSH(lowering->arena, lowering->instructions, value);
}

void become(Lowering *lowering, Value *value, Opcode opcode, uint32_t count,
            const Value *const *operands)
{
    value->opcode = opcode;
    value->flags = 0;
    value->operand_attributes = NULL;
    value->operand_count = count;
    value->operands = arena_copy(lowering->arena, operands, count * sizeof *operands);
}

Value *emit(Lowering *lowering, Value value, uint32_t count, const Value *const *operands)
{
    value.kind = VALUE_INSTRUCTION;
    value.block = lowering->block;
    value.line = lowering->line;
    value.operand_count = count;
    value.operands = arena_copy(lowering->arena, operands, count * sizeof *operands);
    if (value.type->kind != TYPE_VOID)
        value.name = arena_printf(lowering->arena, "%%implied.%u", lowering->function->value_count);
    Value *instruction = arena_copy(lowering->arena, &value, sizeof value);
    append_instruction(lowering, instruction);
    return instruction;
}

/* A target may keep an inrange limit only for the kind of use that the source has it for. */
static void note_limited_operands(Lowering *lowering, const Value *user)
{
    for (uint32_t i = 0; i < user->operand_count; i++)
        if (user->operands[i]->kind == VALUE_EXPRESSION && user->operands[i]->text)
            texts_add(lowering->arena, &lowering->function->effects.opaque,
                      arena_printf(&lowering->scratch, "%s of %s", opcode_info[user->opcode].name,
                                   user->operands[i]->text));
}

static void lower_block(Lowering *lowering, LLVMBasicBlockRef source, Block *block)
{
    lowering->block = block;
    lowering->instructions.count = lowering->instructions.capacity = 0;
    for (LLVMValueRef at = LLVMGetFirstInstruction(source); at && !lowering->refusal;
         at = LLVMGetNextInstruction(at)) {
        Value *value = map_get_pointer(&lowering->values, at);
        if (!value)
            continue;
        lowering->line = value->line ? value->line : lowering->function->line;
        lowering->stand_in = NULL;
        value->type = lower_type_of(lowering, at);
        if (lowering->refusal || !lower_operation(lowering, at, value) || lowering->refusal)
            continue;
        lower_metadata(lowering, at, value);
        check_floats(lowering, value);
        note_limited_operands(lowering, value);
        append_instruction(lowering, value);
    }
    if (!lowering->refusal)
        finish_exceptional_block(lowering, LLVMGetBasicBlockTerminator(source));
    if (!lowering->refusal) {
        block->instructions = lowering->instructions.items;
        block->instruction_count = lowering->instructions.count;
    }
}

/* Each block that can be reached is named once, however many edges come from it. */
static void lower_phis(Lowering *lowering, LLVMBasicBlockRef source, const Value **last_phi_from)
{
    for (LLVMValueRef at = LLVMGetFirstInstruction(source);
         LLVMIsAPHINode(at) && !lowering->refusal; at = LLVMGetNextInstruction(at)) {
        Value *phi = map_get_pointer(&lowering->values, at);
        unsigned count = LLVMCountIncoming(at);
        lowering->line = phi->line;
        phi->operands = NEW_ARRAY(lowering->arena, const Value *, count);
        phi->blocks = NEW_ARRAY(lowering->arena, const Block *, count);
        for (unsigned i = 0; i < count; i++) {
            const Block *from = map_get_pointer(&lowering->blocks, LLVMGetIncomingBlock(at, i));
            if (!from->instructions || last_phi_from[from->index] == phi)
                continue;
            last_phi_from[from->index] = phi;
            phi->blocks[phi->block_count++] = from;
            phi->operands[phi->operand_count++] =
                lower_value(lowering, LLVMGetIncomingValue(at, i));
        }
    }
}

static void lower_body(Lowering *lowering)
{
    Function *function = lowering->function;
    LLVMBasicBlockRef *order = order_blocks(lowering);
    function->blocks = NEW_ARRAY(lowering->arena, const Block *, function->block_count);
    for (uint32_t i = 0; i < function->block_count; i++) {
        Block *block = map_get_pointer(&lowering->blocks, order[i]);
        block->index = i;
        function->blocks[i] = block;
        lower_block(lowering, order[i], block);
    }
    const Value **last_phi_from =
        NEW_ARRAY(&lowering->scratch, const Value *, function->block_count);
    for (uint32_t i = 0; i < function->block_count; i++)
        lower_phis(lowering, order[i], last_phi_from);
    if (!lowering->refusal)
        drop_idle_scopes(lowering->arena, function);
}

const Function *module_lower_beside(Module *module, uint32_t index, const Module *other,
                                    uint32_t other_index, unsigned vscale, Arena *arena,
                                    Diagnostic *unsupported)
{
    Definition definition = module->definitions.items[index];
    if (definition.unreadable) {
        *unsupported = definition.unreadable->why;
        return NULL;
    }
    KeptLowering *kept = &module->kept;
    if (kept->function && kept->index == index && kept->release == module->release && vscale == 1) {
        module->release_mattered |= kept->release_mattered;
        return kept->function;
    }
    bool keeps = module->keeps_lowering && vscale == 1;
    module->keeps_lowering = false;
    arena = keeps ? &module->arena : arena;
    Function *function = NEW(arena, Function);
    Lowering lowering = {.module = module,
                         .arena = arena,
                         .layout = LLVMGetModuleDataLayout(module->llvm),
                         .source = definition.function,
                         .counterpart =
                             other ? other->definitions.items[other_index].function : NULL,
                         .function = function};
    lowering.types = lowering.values = lowering.blocks = lowering.identities = lowering.tbaa_types =
        lowering.namesakes.entries = lowering.invokes.entries = (Map){.arena = &lowering.scratch};
    function->name = arena_strdup(arena, module_function_name(module, index));
    lowering.line = function->line = module_function_line(module, index);
    function->data_layout = arena_strdup(arena, LLVMGetDataLayoutStr(module->llvm));
    function->big_endian = LLVMByteOrder(lowering.layout) == LLVMBigEndian;

    Naming naming = {.body = outline_body(&lowering.scratch, definition.entity)};
    lower_function_attributes(&lowering, vscale);
    lower_signature(&lowering, &naming);
    declare_blocks(&lowering, &naming);
    if (!lowering.refusal)
        lower_body(&lowering);
    if (!lowering.refusal)
        lower_initializers(&lowering);
    function->globals = lowering.globals.items;
    function->global_count = lowering.globals.count;
    arena_free(&lowering.scratch);
    if (keeps && !lowering.refusal && !lowering.invokes.entries.count)
        *kept = (KeptLowering){function, index, module->release, module->release_mattered};
    if (!lowering.refusal)
        return function;
    *unsupported = (Diagnostic){.message = lowering.refusal,
                                .file = arena_strdup(arena, module->file),
                                .line = lowering.line};
    return NULL;
}

const Function *module_lower(Module *module, uint32_t index, unsigned vscale, Arena *arena,
                             Diagnostic *unsupported)
{
    return module_lower_beside(module, index, NULL, 0, vscale, arena, unsupported);
}
