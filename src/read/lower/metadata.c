/* Metadata on instructions. */
#include "read/lower/lower.h"
#include "read/text/newer.h"

Metadata *edit_metadata(Lowering *lowering, Value *value)
{
    value = lowering->stand_in ? lowering->stand_in : value;
    if (!value->metadata)
        value->metadata = NEW(lowering->arena, Metadata);
    return (Metadata *)value->metadata;
}

static void keep_opaque(Lowering *lowering, const char *name, LLVMValueRef node, Value *value)
{
    if (!lowering->stand_in && value->opcode != OP_CALL &&
        !opcode_has(value->opcode, TRAIT_READS | TRAIT_WRITES))
        refuse(lowering, "!%s on %s is not modelled", name, opcode_info[value->opcode].name);
    texts_add(lowering->arena, &edit_metadata(lowering, value)->opaque,
              arena_printf(&lowering->scratch, "!%s %s", name, describe_metadata(lowering, node)));
}

/* Offset, size and tag, for each field. */
static bool lower_fields(Lowering *lowering, MetadataNode node, Metadata *metadata)
{
    TbaaField *fields = NEW_ARRAY(lowering->arena, TbaaField, node.count / 3);
    for (unsigned i = 0; i < node.count / 3; i++) {
        LLVMValueRef *parts = &node.operands[3 * i];
        if (!parts[0] || !LLVMIsAConstantInt(parts[0]) || !parts[1] ||
            !LLVMIsAConstantInt(parts[1]) || !lower_tbaa_tag(lowering, parts[2], &fields[i].tag))
            return false;
        fields[i].offset = bits_low(integer_bits(lowering, parts[0]));
        fields[i].size = bits_low(integer_bits(lowering, parts[1]));
    }
    metadata->fields = fields;
    metadata->field_count = node.count / 3;
    return true;
}

static void add_groups(Lowering *lowering, MetadataNode list, unsigned first, Texts *groups)
{
    for (unsigned i = first; i < list.count; i++)
        if (list.operands[i])
            texts_add(lowering->arena, groups, node_identity(lowering, list.operands[i]));
}

static void lower_weights(Lowering *lowering, MetadataNode node, Value *value)
{
    value->weights_unstated = strcmp(node_string(lowering, node, 1), UNSTATED_WEIGHTS) == 0;
    if (strcmp(node_string(lowering, node, 0), "branch_weights") != 0)
        return;
    uint64_t *weights = NEW_ARRAY(lowering->arena, uint64_t, node.count);
    for (unsigned i = 1; i < node.count; i++)
        if (node.operands[i] && LLVMIsAConstantInt(node.operands[i]))
            weights[value->weight_count++] = bits_low(integer_bits(lowering, node.operands[i]));
    value->weights = weights;
}

/* A loop's other properties are hints for its transformation. */
static void lower_loop(Lowering *lowering, MetadataNode loop, Value *value)
{
    for (unsigned i = 1; i < loop.count; i++) {
        MetadataNode property = open_node(lowering, loop.operands[i]);
        const char *name = node_string(lowering, property, 0);
        value->loop_must_progress |= strcmp(name, "llvm.loop.mustprogress") == 0;
        if (strcmp(name, "llvm.loop.parallel_accesses") == 0)
            add_groups(lowering, property, 1, &edit_metadata(lowering, value)->parallel_groups);
    }
}

static void lower_ranges(Lowering *lowering, MetadataNode node, Attributes *attributes)
{
    Range *ranges = NEW_ARRAY(lowering->arena, Range, node.count / 2);
    for (unsigned i = 0; i < node.count / 2; i++)
        ranges[i] = (Range){integer_bits(lowering, node.operands[2 * i]),
                            integer_bits(lowering, node.operands[(2 * i) + 1])};
    restrict_ranges(lowering->arena, attributes, ranges, node.count / 2);
}

static void lower_classes(Lowering *lowering, MetadataNode node, const Value *value,
                          Attributes *attributes)
{
    enum { ALL_CLASSES = (2 * CLASS_POSITIVE_INFINITY) - 1 };
    const Type *type = value->type;
    while (type->element)
        type = type->element;
    LLVMValueRef mask = node.count == 1 ? LLVMIsAConstantInt(node.operands[0]) : NULL;
    if (type->kind != TYPE_FLOAT || !mask ||
        LLVMTypeOf(mask) != LLVMInt32TypeInContext(lowering->module->context) ||
        LLVMConstIntGetZExtValue(mask) > ALL_CLASSES)
        refuse(lowering, "!nofpclass is modelled only on floats, with one mask of classes");
    else
        attributes->nofpclass |= LLVMConstIntGetZExtValue(mask);
}

/* The verifier has checked the shape of each of these, but LLVM 22's knows no !nofpclass. */
static void lower_attribute(Lowering *lowering, const char *name, MetadataNode node, Value *value)
{
    const AttributeInfo *info = value_attributes;
    while (strcmp(info->names, name) != 0)
        info++;
    if (value->opcode != OP_LOAD && value->opcode != OP_CALL && info->shape != SHAPE_RANGE &&
        opcode_info[value->opcode].form == FORM_INSTRUCTION) {
        refuse(lowering, "!%s on %s is not modelled", name, opcode_info[value->opcode].name);
        return;
    }
    Attributes *attributes =
        arena_copy(lowering->arena, attributes_or_none(value->attributes), sizeof *attributes);
    void *field = (char *)attributes + info->offset;
    value->attributes = attributes;
    if (info->shape == SHAPE_RANGE)
        lower_ranges(lowering, node, attributes);
    else if (info->shape == SHAPE_CLASSES)
        lower_classes(lowering, node, value, attributes);
    else if (info->shape == SHAPE_FLAG)
        *(bool *)field = true;
    else if (*(uint64_t *)field < LLVMConstIntGetZExtValue(node.operands[0]))
        *(uint64_t *)field = LLVMConstIntGetZExtValue(node.operands[0]);
}

/* Such a list is left over from when the call was indirect, and says nothing. */
static bool lists_own_callee(const MetadataInfo *info, MetadataNode list, LLVMValueRef source)
{
    bool is_call = LLVMIsACallInst(source) || LLVMIsAInvokeInst(source);
    for (unsigned i = 0; is_call && !strcmp(info->name, "callees") && i < list.count; i++)
        if (list.operands[i] == LLVMGetCalledValue(source))
            return true;
    return false;
}

static void lower_attachment(Lowering *lowering, const MetadataInfo *info, LLVMValueRef source,
                             LLVMValueRef metadata, Value *value)
{
    MetadataNode node = open_node(lowering, metadata);
    bool is_modelled = true;
    LLVMBool loses_bits;
    switch (info->shape) {
    case METADATA_TEXT:
        is_modelled = info->class == ATTRIBUTE_HINT || lists_own_callee(info, node, source);
        break;
    case METADATA_AS_ATTRIBUTE:
        lower_attribute(lowering, info->name, node, value);
        break;
    case METADATA_TBAA:
        is_modelled = lower_tbaa_tag(lowering, metadata, &edit_metadata(lowering, value)->tbaa);
        break;
    case METADATA_TBAA_STRUCT:
        is_modelled = lower_fields(lowering, node, edit_metadata(lowering, value));
        break;
    case METADATA_SCOPES:
        if (value->opcode != OP_SCOPE_DECL)
            edit_metadata(lowering, value)->scopes = lower_scopes(lowering, metadata);
        break;
    case METADATA_NOALIAS:
        if (value->opcode != OP_SCOPE_DECL)
            edit_metadata(lowering, value)->noalias = lower_scopes(lowering, metadata);
        break;
    case METADATA_GROUPS:
        add_groups(lowering, node.count ? node : (MetadataNode){1, &metadata}, 0,
                   &edit_metadata(lowering, value)->groups);
        break;
    case METADATA_INVARIANT:
        edit_metadata(lowering, value)->invariant_load = true;
        break;
    case METADATA_ACCURACY:
        edit_metadata(lowering, value)->accuracy =
            LLVMConstRealGetDouble(node.operands[0], &loses_bits);
        break;
    case METADATA_LOOP:
        lower_loop(lowering, node, value);
        break;
    case METADATA_WEIGHTS:
        lower_weights(lowering, node, value);
        break;
    }
    if (!is_modelled)
        keep_opaque(lowering, info->name, metadata, value);
}

static const MetadataInfo *find_row(Module *module, unsigned kind)
{
    for (const MetadataInfo *info = &metadata_kinds[module->metadata_kinds.count]; info->name;
         info++)
        map_put(&module->metadata_kinds,
                LLVMGetMDKindIDInContext(module->context, info->name, (unsigned)strlen(info->name)),
                (uintptr_t)info);
    const MetadataInfo *info = (const MetadataInfo *)map_get(&module->metadata_kinds, kind);
    return info && info->class != ATTRIBUTE_UNMODELLED ? info : NULL;
}

/* The C API has no way from a kind to its name but through the instruction's text. */
static void refuse_kind(Lowering *lowering, LLVMValueRef source, unsigned kind)
{
    const char *text = take_message(&lowering->scratch, LLVMPrintValueToString(source));
    Lexer lexer = string_lexer(text);
    for (Token token; (token = lexer_next(&lexer)).kind != TOKEN_END;)
        if (token.kind == TOKEN_METADATA &&
            LLVMGetMDKindIDInContext(lowering->module->context, token.start + 1,
                                     (unsigned)token_length(token) - 1) == kind)
            refuse(lowering, "the metadata %.*s is not modelled", (int)token_length(token),
                   token.start);
    refuse(lowering, "a kind of metadata is not modelled");
}

static bool stands_for_flags(Lowering *lowering, unsigned kind, const Value *value)
{
    return (value->opcode == OP_UITOFP || value->opcode == OP_SITOFP) &&
           kind == LLVMGetMDKindIDInContext(lowering->module->context, CAST_FLAGS_METADATA,
                                            strlen(CAST_FLAGS_METADATA));
}

void lower_metadata(Lowering *lowering, LLVMValueRef source, Value *value)
{
    if (!LLVMHasMetadata(source))
        return;
    size_t count;
    LLVMValueMetadataEntry *entries =
        LLVMInstructionGetAllMetadataOtherThanDebugLoc(source, &count);
    for (unsigned i = 0; i < count; i++) {
        unsigned kind = LLVMValueMetadataEntriesGetKind(entries, i);
        const MetadataInfo *row = find_row(lowering->module, kind);
        if (row)
            lower_attachment(lowering, row, source, LLVMGetMetadata(source, kind), value);
        else if (stands_for_flags(lowering, kind, value))
            value->flags |= fast_math_flags_in(
                node_string(lowering, open_node(lowering, LLVMGetMetadata(source, kind)), 0));
        else
            refuse_kind(lowering, source, kind);
    }
    LLVMDisposeValueMetadataEntries(entries);
}
