/* Metadata nodes: their identities, and the scopes and the types of !tbaa that they stand for. */
#include "read/lower/lower.h"

#include <inttypes.h>

MetadataNode open_node(Lowering *lowering, LLVMValueRef metadata)
{
    if (!metadata || !LLVMIsAMDNode(metadata))
        return (MetadataNode){0};
    MetadataNode node = {.count = LLVMGetMDNodeNumOperands(metadata)};
    node.operands = NEW_ARRAY(&lowering->scratch, LLVMValueRef, node.count);
    LLVMGetMDNodeOperands(metadata, node.operands);
    return node;
}

const char *node_string(Lowering *lowering, MetadataNode node, unsigned index)
{
    unsigned length = 0;
    const char *string = index < node.count && node.operands[index]
                             ? LLVMGetMDString(node.operands[index], &length)
                             : NULL;
    return length ? arena_strndup(&lowering->scratch, string, length) : "";
}

static void describe_leaf(Lowering *lowering, LLVMValueRef leaf, Text *out)
{
    /* LLVM is slow to print a string, and only a null byte needs its escapes. */
    unsigned length = 0;
    const char *string = LLVMGetMDString(leaf, &length);
    if (string && !memchr(string, 0, length)) {
        text_printf(out, "%u\"%.*s", length, (int)length, string);
        return;
    }
    const char *text = LLVMIsAGlobalValue(leaf)
                           ? global_name(lowering->module, leaf)
                           : take_message(&lowering->scratch, LLVMPrintValueToString(leaf));
    text_printf(out, "%zu%c%s", strlen(text), LLVMIsAGlobalValue(leaf) ? '@' : ':', text);
}

/* A node that was met before is given by its number, which keeps the text of a graph short. */
static void describe(Lowering *lowering, LLVMValueRef metadata, Map *seen, Text *out)
{
    if (!metadata || map_get(seen, (uintptr_t)metadata)) {
        text_printf(out, "#%" PRIu64 ",", map_get(seen, (uintptr_t)metadata));
    } else if (!LLVMIsAMDNode(metadata)) {
        describe_leaf(lowering, metadata, out);
    } else if (descend(lowering)) {
        map_put(seen, (uintptr_t)metadata, seen->count + 1);
        MetadataNode node = open_node(lowering, metadata);
        text_puts(out, "{");
        for (unsigned i = 0; i < node.count; i++)
            describe(lowering, node.operands[i], seen, out);
        text_puts(out, "}");
        lowering->depth--;
    }
}

const char *describe_metadata(Lowering *lowering, LLVMValueRef metadata)
{
    /* The C API gives a node of one constant as that constant. */
    if (LLVMIsAValueAsMetadata(metadata) &&
        !LLVMIsAConstant(open_node(lowering, metadata).operands[0]))
        refuse(lowering, "a value passed as metadata is not modelled");
    Module *module = lowering->module;
    char *known = map_get_pointer(&module->metadata_texts, metadata);
    if (known || lowering->refusal)
        return known ? known : "";
    Text text = {.arena = &lowering->scratch};
    describe(lowering, metadata, &(Map){.arena = &lowering->scratch}, &text);
    if (!lowering->refusal)
        map_put_pointer(&module->metadata_texts, metadata,
                        arena_strdup(&module->arena, text_string(&text)));
    return text_string(&text);
}

/* Distinct nodes of the same contents are numbered in the order in which the function names them.
 * Any such numbering is sound, as a renaming of those nodes changes no meaning. */
static const char *identity_of(Lowering *lowering, LLVMValueRef node, bool is_brief)
{
    char *identity = map_get_pointer(&lowering->identities, node);
    if (identity)
        return identity;
    const char *contents = describe_metadata(lowering, node);
    if (is_brief)
        contents =
            arena_printf(&lowering->scratch, ".%" PRIx64, hash_bytes(contents, strlen(contents)));
    uintptr_t ordinal = (uintptr_t)name_get(&lowering->namesakes, contents) + 1;
    name_put(&lowering->namesakes, contents, (void *)ordinal);
    identity = arena_printf(lowering->arena, "%" PRIuPTR "%s", ordinal, contents);
    map_put_pointer(&lowering->identities, node, identity);
    return identity;
}

const char *node_identity(Lowering *lowering, LLVMValueRef node)
{
    return identity_of(lowering, node, false);
}

/* What a scope contains has no meaning, so a hash will do. Its name may be very long. */
Scopes lower_scopes(Lowering *lowering, LLVMValueRef list)
{
    MetadataNode node = open_node(lowering, list);
    Scope *scopes = NEW_ARRAY(lowering->arena, Scope, node.count);
    uint32_t count = 0;
    for (unsigned i = 0; i < node.count; i++) {
        MetadataNode scope = open_node(lowering, node.operands[i]);
        if (scope.count < 2 || !scope.operands[1])
            continue;
        scopes[count].identity = identity_of(lowering, node.operands[i], true);
        scopes[count].name = arena_strdup(lowering->arena, node_string(lowering, scope, 2));
        scopes[count++].domain = identity_of(lowering, scope.operands[1], true);
    }
    return (Scopes){count, scopes};
}

static bool read_number(MetadataNode node, unsigned index, uint64_t *number)
{
    LLVMValueRef operand = index < node.count ? node.operands[index] : NULL;
    bool fits =
        operand && LLVMIsAConstantInt(operand) && LLVMGetIntTypeWidth(LLVMTypeOf(operand)) <= 64;
    *number = fits ? LLVMConstIntGetZExtValue(operand) : 0;
    return fits || index >= node.count;
}

/* Such nodes are numbered for each function, but a caller's accesses may name a type too. */
static bool is_distinct(Lowering *lowering, LLVMValueRef metadata, MetadataNode node)
{
    LLVMMetadataRef *operands = NEW_ARRAY(&lowering->scratch, LLVMMetadataRef, node.count);
    for (unsigned i = 0; i < node.count; i++)
        operands[i] = node.operands[i] ? LLVMValueAsMetadata(node.operands[i]) : NULL;
    return LLVMMDNodeInContext2(lowering->module->context, operands, node.count) !=
           LLVMValueAsMetadata(metadata);
}

/* A name, and then each field's type and offset. NULL for any other form, which a type that holds
 * itself ends in too. */
static const TbaaType *lower_tbaa_type(Lowering *lowering, LLVMValueRef metadata)
{
    TbaaType *type = metadata ? map_get_pointer(&lowering->tbaa_types, metadata) : NULL;
    if (type || !metadata || !LLVMIsAMDNode(metadata))
        return type && type->identity ? type : NULL;
    MetadataNode node = open_node(lowering, metadata);
    if ((node.count > 1 && (!node.operands[0] || LLVMIsAMDNode(node.operands[0]))) ||
        !descend(lowering))
        return NULL;
    type = NEW(lowering->arena, TbaaType);
    map_put_pointer(&lowering->tbaa_types, metadata, type);
    uint64_t *offsets = NEW_ARRAY(lowering->arena, uint64_t, node.count / 2);
    *type = (TbaaType){.field_count = node.count / 2,
                       .fields = NEW_ARRAY(lowering->arena, const TbaaType *, node.count / 2),
                       .offsets = offsets};
    bool is_whole = true;
    for (uint32_t i = 0; is_whole && i < type->field_count; i++) {
        type->fields[i] = lower_tbaa_type(lowering, node.operands[(2 * i) + 1]);
        is_whole = type->fields[i] && read_number(node, (2 * i) + 2, &offsets[i]);
    }
    lowering->depth--;
    if (!is_whole)
        return NULL;
    if (type->field_count && is_distinct(lowering, metadata, node))
        refuse(lowering, "a distinct type of !tbaa is not modelled");
    type->identity = node_identity(lowering, metadata);
    type->hash = hash_bytes(type->identity, strlen(type->identity));
    return type;
}

/* A base type, an access type, an offset and perhaps whether the memory is constant. */
bool lower_tbaa_tag(Lowering *lowering, LLVMValueRef metadata, TbaaTag *tag)
{
    MetadataNode node = open_node(lowering, metadata);
    TbaaTag read = {0};
    uint64_t is_constant;
    if (node.count < 3 || !read_number(node, 2, &read.offset) ||
        !read_number(node, 3, &is_constant))
        return false;
    read.base = lower_tbaa_type(lowering, node.operands[0]);
    read.access = lower_tbaa_type(lowering, node.operands[1]);
    if (read.base && read.access)
        *tag = read;
    return read.base && read.access && !is_constant;
}
