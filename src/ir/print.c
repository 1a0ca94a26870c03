#include "ir/print.h"

#include <inttypes.h>
#include <string.h>

static const struct {
    Flag flag;
    const char *name;
} flag_names[] = {
    {FLAG_NUW, "nuw"},           {FLAG_NSW, "nsw"},   {FLAG_EXACT, "exact"},
    {FLAG_DISJOINT, "disjoint"}, {FLAG_NNEG, "nneg"}, {FLAG_SAMESIGN, "samesign"},
    {FLAG_REASSOC, "reassoc"},   {FLAG_NNAN, "nnan"}, {FLAG_NINF, "ninf"},
    {FLAG_NSZ, "nsz"},           {FLAG_ARCP, "arcp"}, {FLAG_CONTRACT, "contract"},
    {FLAG_AFN, "afn"},
};

const char *predicate_name(Opcode opcode, uint32_t predicate)
{
    static const char *const floats[] = {"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord",
                                         "uno",   "ueq", "ugt", "uge", "ult", "ule", "une", "true"};
    static const char *const integers[2][8] = {
        {"false", "eq", "ugt", "uge", "ult", "ule", "ne", "true"},
        {"false", "eq", "sgt", "sge", "slt", "sle", "ne", "true"}};
    if (opcode == OP_FCMP)
        return floats[predicate & 15];
    return integers[(predicate & COMPARES_SIGNED) != 0][predicate & 7];
}

static void print_integer(Text *out, Bits bits)
{
    if (bits.width == 1) {
        text_puts(out, bits_low(bits) ? "true" : "false");
        return;
    }
    mpz_t view, value;
    mpz_init_set(value, bits_view(view, bits));
    if (bits_test(bits, bits.width - 1))
        mpz_cdiv_r_2exp(value, value, bits.width);
    text_puts(out, mpz_get_str(arena_alloc(out->arena, mpz_sizeinbase(value, 10) + 2), 10, value));
    mpz_clear(value);
}

/* LLVM spells a float as the double of the same value. A cast would quiet a signaling NaN. */
static uint64_t widen_single(uint32_t single)
{
    if ((single & 0x7f800000) == 0x7f800000)
        return ((uint64_t)(single >> 31) << 63) | (0x7ffULL << 52) |
               ((uint64_t)(single & 0x7fffff) << 29);
    float narrow;
    memcpy(&narrow, &single, sizeof narrow);
    double wide = narrow;
    uint64_t bits;
    memcpy(&bits, &wide, sizeof bits);
    return bits;
}

static void print_float(Text *out, FloatKind kind, Bits bits)
{
    uint64_t low = bits_low(bits);
    switch (kind) {
    case FLOAT_HALF:
    case FLOAT_BFLOAT:
        text_printf(out, "0x%c%04" PRIX64, kind == FLOAT_HALF ? 'H' : 'R', low);
        break;
    case FLOAT_SINGLE:
    case FLOAT_DOUBLE:
        text_printf(out, "0x%016" PRIX64, kind == FLOAT_SINGLE ? widen_single((uint32_t)low) : low);
        break;
    case FLOAT_X86_80:
        text_printf(out, "0xK%04" PRIX64 "%016" PRIX64, bits.words[1], low);
        break;
    case FLOAT_QUAD:
    case FLOAT_PPC_128:
        text_printf(out, "0x%c%016" PRIX64 "%016" PRIX64, kind == FLOAT_QUAD ? 'L' : 'M', low,
                    bits.words[1]);
        break;
    }
}

void print_scalar(Text *out, const Type *type, Bits bits)
{
    if (type->kind == TYPE_FLOAT)
        print_float(out, type->float_kind, bits);
    else
        print_integer(out, bits);
}

/* The first `typed` operands are printed with their types. */
static void print_operands(Text *out, const Value *value, uint32_t typed)
{
    for (uint32_t i = 0; i < value->operand_count; i++) {
        text_puts(out, i ? ", " : "");
        if (i < typed)
            text_printf(out, "%s ", value->operands[i]->type->name);
        print_operand(out, value->operands[i]);
    }
}

static void print_enclosed(Text *out, const Value *value, const char *open, const char *close)
{
    text_puts(out, open);
    print_operands(out, value, value->operand_count);
    text_puts(out, close);
}

void print_operand(Text *out, const Value *value)
{
    switch (value->kind) {
    case VALUE_PARAMETER:
    case VALUE_INSTRUCTION:
        if (value->name)
            text_puts(out, value->name);
        else
            text_printf(out, "%%%" PRIu32, value->id);
        break;
    case VALUE_BITS:
        print_scalar(out, value->type, value->bits);
        break;
    case VALUE_ZERO:
        text_puts(out, value->type->kind == TYPE_POINTER ? "null" : "zeroinitializer");
        break;
    case VALUE_UNDEF:
        text_puts(out, "undef");
        break;
    case VALUE_POISON:
        text_puts(out, "poison");
        break;
    case VALUE_AGGREGATE:
        if (value->type->kind == TYPE_VECTOR)
            print_enclosed(out, value, "<", ">");
        else if (value->type->kind == TYPE_ARRAY)
            print_enclosed(out, value, "[", "]");
        else
            print_enclosed(out, value, "{ ", " }");
        break;
    case VALUE_GLOBAL:
        text_printf(out, "@%s", value->global->name);
        break;
    case VALUE_EXPRESSION:
        text_puts(out, opcode_info[value->opcode].name);
        print_enclosed(out, value, " (", ")");
        break;
    }
}

void print_flags(Text *out, Opcode opcode, uint32_t flags)
{
    if (opcode == OP_GEP && (flags & FLAG_NSW)) {
        text_puts(out, flags & FLAG_INBOUNDS ? " inbounds" : " nusw");
        flags &= ~FLAG_NSW;
    }
    for (size_t i = 0; i < COUNT_OF(flag_names); i++)
        if (flags & flag_names[i].flag)
            text_printf(out, " %s", flag_names[i].name);
}

static void print_call(Text *out, const Value *call)
{
    const OpcodeInfo *info = &opcode_info[call->opcode];
    text_puts(out, "call");
    print_flags(out, call->opcode, call->flags);
    text_printf(out, " %s ", call->type->name);
    if (call->opcode != OP_CALL)
        text_printf(out, "@%s%s", info->form == FORM_INTRINSIC ? "llvm." : "", info->name);
    else if (call->call->name)
        text_puts(out, call->call->name);
    print_enclosed(out, call, "(", ")");
}

static void print_operation(Text *out, const Value *value)
{
    OpcodeGroup group = opcode_info[value->opcode].group;
    bool computes = group == GROUP_INTEGER || group == GROUP_FLOAT;
    bool converts = value->operand_count == 1 && value->opcode != OP_FNEG &&
                    (computes || group == GROUP_POINTER || value->opcode == OP_BITCAST);
    text_puts(out, opcode_info[value->opcode].name);
    print_flags(out, value->opcode, value->flags);
    if (value->opcode == OP_ICMP || value->opcode == OP_FCMP)
        text_printf(out, " %s", predicate_name(value->opcode, value->predicate));
    if (value->opcode == OP_LOAD)
        text_printf(out, " %s,", value->type->name);
    text_puts(out, value->operand_count ? " " : "");
    print_operands(out, value, computes ? 1 : value->operand_count);
    if (converts)
        text_printf(out, " to %s", value->type->name);
    for (uint32_t i = 0; i < value->index_count; i++)
        text_printf(out, ", %" PRId32, value->indices[i]);
    for (uint32_t i = 0; i < value->block_count; i++)
        text_printf(out, "%s label %s", i || value->operand_count ? "," : "",
                    value->blocks[i]->name);
}

void print_instruction(Text *out, const Value *instruction)
{
    if (instruction->text) {
        text_puts(out, instruction->text);
        return;
    }
    if (instruction->type->kind != TYPE_VOID) {
        print_operand(out, instruction);
        text_puts(out, " = ");
    }
    if (instruction->opcode == OP_CALL || opcode_info[instruction->opcode].form != FORM_INSTRUCTION)
        print_call(out, instruction);
    else
        print_operation(out, instruction);
}
