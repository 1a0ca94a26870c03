/* Attributes of functions, calls, parameters and results.
 *
 * Several have no getter, or an encoding that changes between releases, so each that has arguments
 * is printed once on a scratch declaration and known by its text. String attributes steer code
 * generation and carry no meaning here, but for the few that function.c and calls.c ask for. */
#include "read/lower/lower.h"

#include <inttypes.h>
#include <pthread.h>
#include <stddef.h>
#include <stdlib.h>

/* An attribute, with its rows for either position. */
typedef struct Known {
    const char *text, *name, *arguments;
    const AttributeInfo *on_value, *on_function;
} Known;

static const AttributeInfo *find_row(const AttributeInfo *row, const char *name)
{
    while (row->names && !word_among(name, strlen(name), row->names))
        row++;
    return row;
}

static char *print_attribute(Module *module, LLVMAttributeRef attribute)
{
    if (!module->scratch) {
        LLVMTypeRef pointer = LLVMPointerTypeInContext(module->context, 0);
        module->scratch = LLVMAddFunction(LLVMModuleCreateWithNameInContext("", module->context),
                                          "f", LLVMFunctionType(pointer, &pointer, 1, false));
    }
    LLVMAddAttributeAtIndex(module->scratch, 1, attribute);
    char *text = take_message(&module->arena, LLVMPrintValueToString(module->scratch));
    LLVMRemoveEnumAttributeAtIndex(module->scratch, 1, LLVMGetEnumAttributeKind(attribute));
    *strrchr(text, ')') = '\0';
    return strchr(text, '(') + strlen("(ptr ");
}

/* By kind, those whose text is their name, or is never looked at. It is filled once. */
enum { MOST_KINDS = 256, LONGEST_NAME = 48 };
static struct {
    char name[LONGEST_NAME];
    Known known;
} bare_attributes[MOST_KINDS];

static void list_bare_attributes_of(const AttributeInfo *row)
{
    for (; row->names; row++) {
        if (row->class != ATTRIBUTE_HINT && row->shape != SHAPE_FLAG && row->shape != SHAPE_MASK &&
            row->shape != SHAPE_AMOUNT)
            continue;
        Lexer names = string_lexer(row->names);
        for (Token word; (word = lexer_next(&names)).kind != TOKEN_END;) {
            unsigned kind = LLVMGetEnumAttributeKindForName(word.start, token_length(word));
            if (!kind || kind >= MOST_KINDS || token_length(word) >= LONGEST_NAME)
                continue;
            const char *name = memcpy(bare_attributes[kind].name, word.start, token_length(word));
            bare_attributes[kind].known = (Known){name, name, "", find_row(value_attributes, name),
                                                  find_row(function_attributes, name)};
        }
    }
}

static void list_bare_attributes(void)
{
    list_bare_attributes_of(value_attributes);
    list_bare_attributes_of(function_attributes);
}

/* NULL if it has to be printed. */
static const Known *bare_attribute(LLVMAttributeRef attribute)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, list_bare_attributes);
    unsigned kind = LLVMIsEnumAttribute(attribute) ? LLVMGetEnumAttributeKind(attribute) : 0;
    const Known *known = &bare_attributes[kind < MOST_KINDS ? kind : 0].known;
    return known->name &&
                   (known->on_value->shape == SHAPE_AMOUNT || !LLVMGetEnumAttributeValue(attribute))
               ? known
               : NULL;
}

static const Known *identify(Module *module, LLVMAttributeRef attribute)
{
    const Known *bare = bare_attribute(attribute);
    if (bare)
        return bare;
    Known *known = map_get_pointer(&module->attributes, attribute);
    if (known)
        return known;
    known = NEW(&module->arena, Known);
    known->text = print_attribute(module, attribute);
    size_t length = strcspn(known->text, "( ");
    known->name = arena_strndup(&module->arena, known->text, length);
    known->arguments = known->text + length + (known->text[length] != '\0');
    known->on_value = find_row(value_attributes, known->name);
    known->on_function = find_row(function_attributes, known->name);
    map_put_pointer(&module->attributes, attribute, known);
    return known;
}

static LLVMAttributeRef *list_attributes(Lowering *lowering, LLVMValueRef holder, unsigned position,
                                         unsigned *count)
{
    bool is_function = LLVMIsAFunction(holder) != NULL;
    *count = (is_function ? LLVMGetAttributeCountAtIndex : LLVMGetCallSiteAttributeCount)(holder,
                                                                                          position);
    LLVMAttributeRef *list = NEW_ARRAY(&lowering->scratch, LLVMAttributeRef, *count);
    if (*count)
        (is_function ? LLVMGetAttributesAtIndex : LLVMGetCallSiteAttributes)(holder, position,
                                                                             list);
    return list;
}

void add_abi(Lowering *lowering, Attributes *attributes, const char *word)
{
    if (!attributes->abi)
        attributes->abi = arena_strdup(lowering->arena, word);
    else if (!word_among(word, strlen(word), attributes->abi))
        attributes->abi = arena_printf(lowering->arena, "%s %s", attributes->abi, word);
}

/* captures(address, ret: address, provenance). Without "ret:", the result is like any other way. */
static void add_captures(const Known *known, Attributes *attributes)
{
    unsigned allowed[2] = {0};
    bool through_result = false;
    Lexer lexer = string_lexer(known->arguments);
    for (Token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
        through_result |= token.kind == TOKEN_LABEL;
        allowed[through_result] |=
            (token_among(token, "address address_is_null") ? CAPTURE_NULLNESS : 0) |
            (token_is(token, "address") ? CAPTURE_ADDRESS : 0) |
            (token_among(token, "provenance read_provenance") ? CAPTURE_READ_PROVENANCE : 0) |
            (token_is(token, "provenance") ? CAPTURE_WRITE_PROVENANCE : 0);
    }
    attributes->denied_captures |= CAPTURE_ALL & ~allowed[0];
    attributes->denied_return_captures |= CAPTURE_ALL & ~allowed[through_result];
}

/* range(i8 -4, 10) */
static void add_range(Lowering *lowering, const Known *known, Attributes *attributes)
{
    unsigned width = (unsigned)strtoul(known->arguments + 1, NULL, 10);
    mpz_t low, high;
    mpz_inits(low, high, NULL);
    gmp_sscanf(known->arguments, "%*s %Zd, %Zd", low, high);
    Range *range = NEW(lowering->arena, Range);
    *range = (Range){bits_from_mpz(lowering->arena, width, low),
                     bits_from_mpz(lowering->arena, width, high)};
    mpz_clears(low, high, NULL);
    restrict_ranges(lowering->arena, attributes, range, 1);
}

static void raise_to(uint64_t *amount, uint64_t least)
{
    if (*amount < least)
        *amount = least;
}

/* initializes((0, 4), (8, 12)). Where the callee has the attribute too, either stands for both. */
static void add_spans(Lowering *lowering, const Known *known, Attributes *attributes)
{
    VEC(ByteSpan) spans = {0};
    for (char *at = strchr(known->arguments, '('); at; at = strchr(at, '(')) {
        int64_t low = strtoll(at + 1, &at, 10);
        VEC_PUSH(lowering->arena, spans, (ByteSpan){low, strtoll(at + 1, &at, 10)});
    }
    Attributes given = {.initializes = {spans.count, spans.items}};
    attributes_join(value_attributes, attributes, &given);
    if (!attributes_are_implied(value_attributes, &given, attributes))
        refuse(lowering, "two unlike initializes on one argument are not modelled");
}

static void add_pointee(Lowering *lowering, LLVMAttributeRef attribute, const Known *known,
                        Attributes *attributes)
{
    const Type *pointee = lower_type(lowering, LLVMGetTypeAttributeValue(attribute));
    lowering->function->reads_vscale |= pointee->grows_with_vscale;
    if (known->on_value->shape == SHAPE_BYVAL) {
        attributes->byval = true;
        attributes->byval_size = pointee->alloc_size;
    } else {
        add_abi(lowering, attributes, known->name);
        raise_to(&attributes->dereferenceable, pointee->store_size);
    }
}

static bool add_attribute(Lowering *lowering, LLVMAttributeRef attribute, Attributes *attributes)
{
    const Known *known = identify(lowering->module, attribute);
    const AttributeInfo *info = known->on_value;
    uint8_t *field = (uint8_t *)attributes + info->offset;
    if (info->class == ATTRIBUTE_HINT)
        return false;
    if (info->class == ATTRIBUTE_UNMODELLED)
        refuse(lowering, "the attribute %s is not modelled", known->name);
    else if (info->shape == SHAPE_FLAG && *known->arguments) /* LLVM 23's dead_on_return(8) */
        refuse(lowering, "the attribute %s is not modelled", known->text);
    else if (info->shape == SHAPE_FLAG || info->shape == SHAPE_MASK)
        *field |= info->shape == SHAPE_FLAG ? true : info->mask;
    else if (info->shape == SHAPE_AMOUNT)
        raise_to((uint64_t *)field, LLVMGetEnumAttributeValue(attribute));
    else if (info->shape == SHAPE_CLASSES)
        attributes->nofpclass |= LLVMGetEnumAttributeValue(attribute);
    else if (info->shape == SHAPE_CAPTURES)
        add_captures(known, attributes);
    else if (info->shape == SHAPE_RANGE)
        add_range(lowering, known, attributes);
    else if (info->shape == SHAPE_SPANS)
        add_spans(lowering, known, attributes);
    else if (info->shape == SHAPE_BYVAL || info->shape == SHAPE_POINTEE)
        add_pointee(lowering, attribute, known, attributes);
    else
        add_abi(lowering, attributes, known->text);
    return true;
}

bool add_attributes(Lowering *lowering, LLVMValueRef holder, unsigned position,
                    Attributes *attributes)
{
    unsigned count;
    bool any = false;
    LLVMAttributeRef *list = list_attributes(lowering, holder, position, &count);
    for (unsigned i = 0; i < count; i++)
        if (!LLVMIsStringAttribute(list[i]))
            any |= add_attribute(lowering, list[i], attributes);
    return any;
}

/* memory(read, argmem: readwrite) */
static void add_memory(Lowering *lowering, const Known *known, Effects *effects)
{
    unsigned allowed[LOCATION_COUNT] = {0}, first = LOCATION_OTHER, end = LOCATION_COUNT;
    Lexer lexer = string_lexer(known->arguments);
    for (Token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
        if (token.kind == TOKEN_LABEL) {
            for (first = 1; first < LOCATION_COUNT && !token_is(token, location_labels[first]);)
                first++;
            if (first == LOCATION_COUNT) {
                refuse(lowering, "the attribute %s is not modelled", known->text);
                return;
            }
            end = first + 1;
        }
        for (unsigned i = first; token.kind == TOKEN_WORD && i < end; i++)
            allowed[i] = (token_among(token, "read readwrite") ? ACCESS_READ : 0) |
                         (token_among(token, "write readwrite") ? ACCESS_WRITE : 0);
    }
    for (Location location = 0; location < LOCATION_COUNT; location++)
        effects->denied[location] |= ACCESS_ALL & ~allowed[location];
}

static void add_setting(const Known *known, Settings *settings)
{
    const AttributeInfo *info = known->on_function;
    if (info->shape == SHAPE_FLAG)
        *((bool *)settings + info->offset) = true;
    else if (info->shape == SHAPE_NOT_IN_CALL)
        settings->unmodelled_in_call = known->name;
    else if (info->shape == SHAPE_NOT_IN_BODY)
        settings->unmodelled_in_body = known->name;
    else if (info->shape == SHAPE_ALLOCATOR)
        settings->is_allocator = true;
}

static void add_effect(Lowering *lowering, const Known *known, Effects *effects, Settings *settings)
{
    const AttributeInfo *info = known->on_function;
    if (info->shape == SHAPE_VSCALE) {
        char *comma;
        settings->smallest_vscale = (unsigned)strtoul(known->arguments, &comma, 10);
        settings->largest_vscale = (unsigned)strtoul(comma + 1, NULL, 10);
    }
    if (info->class == ATTRIBUTE_UNMODELLED)
        refuse(lowering, "the attribute %s is not modelled", known->name);
    if (info->class == ATTRIBUTE_OPAQUE || info->shape == SHAPE_ALLOCATOR)
        texts_add(lowering->arena, &effects->opaque, known->text);
    if (info->class == ATTRIBUTE_SETTING)
        add_setting(known, settings);
    else if (info->shape == SHAPE_MEMORY)
        add_memory(lowering, known, effects);
    else if (info->shape == SHAPE_FLAG)
        *((bool *)effects + info->offset) = true;
}

void add_effects(Lowering *lowering, LLVMValueRef holder, Effects *effects, Settings *settings)
{
    unsigned count;
    LLVMAttributeRef *list = list_attributes(lowering, holder, LLVMAttributeFunctionIndex, &count);
    for (unsigned i = 0; i < count; i++)
        if (!LLVMIsStringAttribute(list[i]))
            add_effect(lowering, identify(lowering->module, list[i]), effects, settings);
}

const char *attribute_arguments(Lowering *lowering, LLVMValueRef function, const char *name)
{
    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    LLVMAttributeRef attribute =
        kind ? LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, kind) : NULL;
    return attribute ? identify(lowering->module, attribute)->text + strlen(name) : NULL;
}

const char *string_attribute(Lowering *lowering, LLVMValueRef function, const char *key)
{
    LLVMAttributeRef attribute = LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                                               key, (unsigned)strlen(key));
    if (!attribute)
        return NULL;
    unsigned length;
    const char *value = LLVMGetStringAttributeValue(attribute, &length);
    return length ? arena_strndup(&lowering->scratch, value, length) : "";
}
