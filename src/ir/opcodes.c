#include "ir/opcodes.h"

#define OPCODE_ROW(opcode, name, form, group) [opcode] = {name, form, group},
const OpcodeInfo opcode_info[OPCODE_COUNT] = {OPCODES(OPCODE_ROW)};
