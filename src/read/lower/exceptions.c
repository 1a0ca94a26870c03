/* invoke, landingpad and resume, as opaque calls. So a rewrite that leaves them in place can be
 * proved, and no other.
 *
 * An invoke becomes a call that returns even where it would unwind, a second call that tells which
 * it did, and a branch. Both calls take a place in the order of calls, so the two functions get the
 * same answer only if they have made the same calls so far. One whose landing pad only hands the
 * exception on is a plain call. */
#include "ir/hold.h"
#include "read/lower/lower.h"

#include <string.h>

/* Touches only memory that the program cannot see. */
static const Effects runtime_effects = {.denied = {[LOCATION_ARGUMENTS] = ACCESS_ALL,
                                                   [LOCATION_OTHER] = ACCESS_ALL,
                                                   [LOCATION_ERRNO] = ACCESS_ALL},
                                        .nosync = true,
                                        .nocallback = true,
                                        .willreturn = true,
                                        .nounwind = true,
                                        .nofree = true};

static Call *become_runtime_call(Lowering *lowering, Value *value, const char *name,
                                 const char *particulars)
{
    Text signature = call_signature(lowering, value);
    text_puts(&signature, particulars);
    Call *call = NEW(lowering->arena, Call);
    *call = (Call){.kind = CALLEE_OPAQUE,
                   .name = name,
                   .signature = signature.chars,
                   .effects = runtime_effects};
    value->opcode = OP_CALL;
    value->call = call;
    return call;
}

/* Nothing comes of it in a function that goes on to unwind. */
static bool is_idle(LLVMValueRef instruction)
{
    static const char name[] = "llvm.lifetime.end";
    return LLVMIsAExtractValueInst(instruction) || LLVMIsAInsertValueInst(instruction) ||
           LLVMIsAPHINode(instruction) ||
           (LLVMIsAIntrinsicInst(instruction) &&
            LLVMGetIntrinsicID(LLVMGetCalledValue(instruction)) ==
                LLVMLookupIntrinsicID(name, strlen(name)));
}

static bool is_member(LLVMValueRef instruction, unsigned index)
{
    return LLVMGetNumIndices(instruction) == 1 && LLVMGetIndices(instruction)[0] == index;
}

enum { MOST_JUMPS = 8 };

/* The blocks from a landing pad on, each of which jumps to the next. */
typedef struct Unwinding {
    LLVMBasicBlockRef blocks[MOST_JUMPS + 1];
    unsigned count;
} Unwinding;

/* What a phi of one of those blocks takes on that way. */
static LLVMValueRef value_on(const Unwinding *way, LLVMValueRef value)
{
    for (unsigned at = way->count - 1; at; at--) {
        LLVMValueRef phi = LLVMIsAPHINode(value);
        for (unsigned i = 0;
             phi && LLVMGetInstructionParent(phi) == way->blocks[at] && i < LLVMCountIncoming(phi);
             i++)
            if (LLVMGetIncomingBlock(phi, i) == way->blocks[at - 1])
                value = LLVMGetIncomingValue(phi, i);
    }
    return value;
}

/* Front ends take an exception apart, and put it together again. */
static bool is_exception_of(const Unwinding *way, LLVMValueRef value, LLVMValueRef pad)
{
    value = value_on(way, value);
    if (value == pad || LLVMTypeOf(value) != LLVMTypeOf(pad) ||
        LLVMGetTypeKind(LLVMTypeOf(pad)) != LLVMStructTypeKind)
        return value == pad;
    for (unsigned i = LLVMCountStructElementTypes(LLVMTypeOf(pad)); i--;) {
        LLVMValueRef member =
            LLVMIsAInsertValueInst(value) ? value_on(way, LLVMGetOperand(value, 1)) : NULL;
        if (!member || !is_member(value, i) || !LLVMIsAExtractValueInst(member) ||
            !is_member(member, i) || value_on(way, LLVMGetOperand(member, 0)) != pad)
            return false;
        value = LLVMGetOperand(value, 0);
    }
    return true;
}

/* A way that ends in a resume has no cycle, so each of its values is computed once. */
static bool only_resumes(LLVMValueRef invoke)
{
    LLVMValueRef pad = LLVMGetFirstInstruction(LLVMGetUnwindDest(invoke));
    if (!LLVMIsALandingPadInst(pad) || LLVMGetNumClauses(pad))
        return false;
    Unwinding way = {{LLVMGetUnwindDest(invoke)}, 1};
    LLVMValueRef next = LLVMGetNextInstruction(pad);
    while (way.count <= MOST_JUMPS) {
        while (is_idle(next))
            next = LLVMGetNextInstruction(next);
        if (!LLVMIsATerminatorInst(next) || LLVMGetNumOperands(next) != 1 ||
            LLVMGetNumSuccessors(next) != 1)
            break;
        way.blocks[way.count] = LLVMGetSuccessor(next, 0);
        next = LLVMGetFirstInstruction(way.blocks[way.count++]);
    }
    return LLVMIsAResumeInst(next) && is_exception_of(&way, LLVMGetOperand(next, 0), pad);
}

typedef struct InvokeTally {
    int surplus; /* of the function's invokes of one callee over the other function's */
    bool has_handler;
} InvokeTally;

static const char *invoked_name(LLVMValueRef invoke)
{
    LLVMValueRef callee = LLVMGetCalledValue(invoke);
    return LLVMIsAFunction(callee) ? value_name(callee) : "";
}

static void count_invokes(Lowering *lowering, LLVMValueRef function, int weight)
{
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
         block = LLVMGetNextBasicBlock(block)) {
        LLVMValueRef invoke = LLVMGetBasicBlockTerminator(block);
        if (!LLVMIsAInvokeInst(invoke))
            continue;
        if (!name_get(&lowering->invokes, invoked_name(invoke)))
            name_put(&lowering->invokes, invoked_name(invoke),
                     NEW(&lowering->scratch, InvokeTally));
        InvokeTally *tally = name_get(&lowering->invokes, invoked_name(invoke));
        tally->surplus += weight;
        tally->has_handler |= !only_resumes(invoke);
    }
}

/* Then the function's new invokes are likely to be the calls of that callee, inlined. */
static bool drops_handled_invoke(Lowering *lowering)
{
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(lowering->counterpart); block;
         block = LLVMGetNextBasicBlock(block)) {
        LLVMValueRef invoke = LLVMIsAInvokeInst(LLVMGetBasicBlockTerminator(block));
        const InvokeTally *tally =
            invoke ? name_get(&lowering->invokes, invoked_name(invoke)) : NULL;
        if (tally && tally->surplus < 0 && tally->has_handler &&
            LLVMIsAFunction(LLVMGetCalledValue(invoke)) &&
            !LLVMIsDeclaration(LLVMGetCalledValue(invoke)))
            return true;
    }
    return false;
}

/* Either form is right. A pass that only clears out a landing pad must not change the form. */
bool is_plain_invoke(Lowering *lowering, LLVMValueRef invoke)
{
    if (!only_resumes(invoke))
        return false;
    if (!lowering->counterpart)
        return true;
    if (!lowering->invokes.entries.count) {
        count_invokes(lowering, lowering->source, 1);
        count_invokes(lowering, lowering->counterpart, -1);
        lowering->holds_new_invokes = drops_handled_invoke(lowering);
    }
    const InvokeTally *tally = name_get(&lowering->invokes, invoked_name(invoke));
    if (tally->surplus > 0 && lowering->holds_new_invokes)
        return false;
    return tally->surplus || !tally->has_handler;
}

void hold_unwinding(Lowering *lowering, const Value *value, Call *call, Text *particulars)
{
    if (!can_be_held(value))
        refuse(lowering, "an invoke with returned, nofpclass or an empty range is not modelled");
    lowering->unwinding_held = true;
    hold_call(lowering->arena, call, particulars);
}

void lower_landing_pad(Lowering *lowering, LLVMValueRef source, Value *value)
{
    lower_operands(lowering, source, LLVMGetNumClauses(source), value);
    Call *call =
        become_runtime_call(lowering, value, "landingpad", LLVMIsCleanup(source) ? " cleanup" : "");
    /* An exception that no clause matches goes on to the caller. */
    call->effects.nounwind = LLVMIsCleanup(source);
    for (unsigned i = 0; i < LLVMGetNumClauses(source); i++)
        call->effects.nounwind |= LLVMIsNull(LLVMGetClause(source, i));
}

void lower_resume(Lowering *lowering, LLVMValueRef source, Value *value)
{
    lower_operands(lowering, source, 1, value);
    Call *call = become_runtime_call(lowering, value, "resume", "");
    /* The caller sees all of memory. */
    call->effects = (Effects){.willreturn = true, .noreturn = true};
}

/* The verifier has seen to it that a function with a landing pad has a personality. */
static const Value *ask_whether_returned(Lowering *lowering)
{
    static const Attributes defined = {.noundef = true};
    const Value *personality = lower_value(lowering, LLVMGetPersonalityFn(lowering->source));
    Value *returned = EMIT(lowering, OP_CALL, integer_type(lowering, 1), personality);
    returned->attributes = &defined;
    become_runtime_call(lowering, returned, "invoke", "");
    return returned;
}

void finish_exceptional_block(Lowering *lowering, LLVMValueRef terminator)
{
    if (LLVMIsAResumeInst(terminator))
        emit(lowering, (Value){.opcode = OP_UNREACHABLE, .type = void_type()}, 0, NULL);
    if (!LLVMIsAInvokeInst(terminator))
        return;
    const Value *returned = lowering->unwinding_held
                                ? ask_whether_returned(lowering)
                                : integer_constant(lowering, integer_type(lowering, 1), true);
    lowering->unwinding_held = false;
    lower_successors(lowering, terminator, EMIT(lowering, OP_BR, void_type(), returned));
}
