/* Values as LLVM text, for people to read. Each function appends, and adds no newline. */
#ifndef SELCHECK_IR_PRINT_H
#define SELCHECK_IR_PRINT_H

#include "base/text.h"
#include "ir/ir.h"

/* An integer (signed; i1 as true or false) or a floating-point number, without its type. */
void print_scalar(Text *out, const Type *type, Bits bits);
/* As an operand, without its type: "%x", "42", "<i8 1, i8 poison>", "@g". */
void print_operand(Text *out, const Value *value);
/* "%r = add nsw i8 %x, 1": the file's own words if there are any, on one line. */
void print_instruction(Text *out, const Value *instruction);

/* Each flag after a space: " nuw nsw". The opcode tells how getelementptr's are spelt. */
void print_flags(Text *out, Opcode opcode, uint32_t flags);

/* "ult", "oeq", ... */
const char *predicate_name(Opcode opcode, uint32_t predicate);

#endif
