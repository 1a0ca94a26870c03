#include "read/callees.h"

#include "read/module/module.h"

typedef VEC(LLVMValueRef) Callees;

bool module_may_inline(const Module *module, uint32_t index)
{
    switch (LLVMGetLinkage(module->definitions.items[index].function)) {
    case LLVMInternalLinkage:
    case LLVMPrivateLinkage:
        return !module_function_unreadable(module, index);
    case LLVMExternalLinkage:
    case LLVMAvailableExternallyLinkage:
    case LLVMLinkOnceODRLinkage:
    case LLVMWeakODRLinkage:
        break;
    default:
        return false;
    }
    const char flag[] = "SemanticInterposition";
    return !module_function_unreadable(module, index) &&
           !LLVMGetModuleFlag(module->llvm, flag, strlen(flag));
}

/* One for each call. */
static void add_callees(Arena *arena, LLVMValueRef function, Callees *callees)
{
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
         block = LLVMGetNextBasicBlock(block)) {
        for (LLVMValueRef user = LLVMGetFirstInstruction(block); user;
             user = LLVMGetNextInstruction(user)) {
            LLVMValueRef callee = LLVMIsACallInst(user) || LLVMIsAInvokeInst(user)
                                      ? LLVMIsAFunction(LLVMGetCalledValue(user))
                                      : NULL;
            if (callee && !LLVMIsDeclaration(callee))
                VEC_PUSH(arena, *callees, callee);
        }
    }
}

/* One for each mention: a function whose address is passed may come to be called, and inlined. */
static void add_functions(Arena *arena, LLVMValueRef function, Callees *functions)
{
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
         block = LLVMGetNextBasicBlock(block)) {
        for (LLVMValueRef user = LLVMGetFirstInstruction(block); user;
             user = LLVMGetNextInstruction(user)) {
            for (int i = 0; i < LLVMGetNumOperands(user); i++) {
                LLVMValueRef named = LLVMIsAFunction(LLVMGetOperand(user, (unsigned)i));
                if (named && !LLVMIsDeclaration(named))
                    VEC_PUSH(arena, *functions, named);
            }
        }
    }
}

bool module_drops_a_call(const Module *source, uint32_t source_index, const Module *target,
                         uint32_t target_index)
{
    Arena arena = {0};
    Callees ours = {0}, theirs = {0};
    NameMap counts = name_map(&arena);
    add_callees(&arena, source->definitions.items[source_index].function, &ours);
    add_callees(&arena, target->definitions.items[target_index].function, &theirs);
    for (uint32_t i = 0; i < theirs.count; i++) {
        const char *name = value_name(theirs.items[i]);
        name_put(&counts, name, (void *)((uintptr_t)name_get(&counts, name) + 1));
    }
    uintptr_t left = 1;
    for (uint32_t i = 0; left && i < ours.count; i++) {
        left = (uintptr_t)name_get(&counts, value_name(ours.items[i]));
        name_put(&counts, value_name(ours.items[i]), (void *)(left - 1));
    }
    arena_free(&arena);
    return !left;
}

static bool has_attribute(LLVMValueRef function, const char *name)
{
    return LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                       LLVMGetEnumAttributeKindForName(name, strlen(name)));
}

bool module_promises_end_of_cycle(const Module *module, uint32_t index)
{
    LLVMValueRef function = module->definitions.items[index].function;
    if (!has_attribute(function, "willreturn") && !has_attribute(function, "norecurse"))
        return false;
    Arena arena = {0};
    Callees callees = {0};
    Map seen = {.arena = &arena};
    add_callees(&arena, function, &callees);
    for (uint32_t i = 0; i < callees.count; i++) {
        if (map_get_pointer(&seen, callees.items[i]))
            continue;
        map_put_pointer(&seen, callees.items[i], callees.items[i]);
        add_callees(&arena, callees.items[i], &callees);
    }
    bool is_on_cycle = map_get_pointer(&seen, function);
    arena_free(&arena);
    return is_on_cycle;
}

void callees_content(Module *module, uint32_t index, Content *content)
{
    Arena *arena = content->own.arena;
    Callees callees = {0};
    Map seen = {.arena = arena};
    add_functions(arena, module->definitions.items[index].function, &callees);
    for (uint32_t i = 0; i < callees.count; i++) {
        LLVMValueRef callee = callees.items[i];
        if (map_get_pointer(&seen, callee))
            continue;
        map_put_pointer(&seen, callee, callee);
        int32_t found = module_find_function(module, value_name(callee));
        if (found < 0 || !module_may_inline(module, (uint32_t)found))
            continue;
        text_puts(&content->own, "with\n");
        module_content(module, (uint32_t)found, content);
        add_functions(arena, callee, &callees);
    }
}
