#ifndef SELCHECK_PLUGIN_SLICE_HPP
#define SELCHECK_PLUGIN_SLICE_HPP

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

namespace selcheck
{

using namespace llvm;

/* A module of its own with copies of some functions, and of the globals that they refer to. */
class Slice final : ValueMaterializer
{
    Module module;
    const TargetLibraryInfo &library;
    ValueToValueMapTy copies;
    SmallVector<const GlobalValue *> pending; /* their copies still refer to the originals */

    /* Declaring these would lose something: that the linker may replace the function, or that it
     * is not the library's. */
    bool needs_body(const Function &function) const
    {
        LibFunc known;
        return function.isInterposable() || library.getLibFunc(function.getName(), known);
    }

    GlobalValue *declare(const GlobalValue &global)
    {
        if (Value *copy = copies.lookup(&global))
            return cast<GlobalValue>(copy);
        GlobalValue *copy = blank_copy(global);
        copies[&global] = copy;
        if (const auto *function = dyn_cast<Function>(&global)) {
            if (needs_body(*function))
                define(*function);
        } else {
            pending.push_back(&global);
        }
        return copy;
    }

    GlobalValue *blank_copy(const GlobalValue &global)
    {
        Type *type = global.getValueType();
        unsigned space = global.getAddressSpace();
        if (const auto *function = dyn_cast<Function>(&global)) {
            auto linkage =
                global.isDeclaration() ? global.getLinkage() : GlobalValue::ExternalLinkage;
            Function *copy = Function::Create(function->getFunctionType(), linkage, space,
                                              global.getName(), &module);
            copy->copyAttributesFrom(function);
            copy->setPersonalityFn(nullptr);
            copy->setPrefixData(nullptr);
            copy->setPrologueData(nullptr);
            return copy;
        }
        if (const auto *variable = dyn_cast<GlobalVariable>(&global)) {
            auto *copy = new GlobalVariable(module, type, variable->isConstant(),
                                            global.getLinkage(), nullptr, global.getName(), nullptr,
                                            global.getThreadLocalMode(), space);
            copy->copyAttributesFrom(variable);
            return copy;
        }
        if (const auto *alias = dyn_cast<GlobalAlias>(&global)) {
            auto *copy =
                GlobalAlias::create(type, space, global.getLinkage(), global.getName(), &module);
            copy->copyAttributesFrom(alias);
            return copy;
        }
        return GlobalIFunc::create(type, space, global.getLinkage(), global.getName(), nullptr,
                                   &module);
    }

    Value *materialize(Value *value) override
    {
        if (auto *address = dyn_cast<BlockAddress>(value)) {
            define(*address->getFunction());
            return BlockAddress::get(cast<BasicBlock>(copies[address->getBasicBlock()]));
        }
        return isa<GlobalValue>(value) ? declare(*cast<GlobalValue>(value)) : nullptr;
    }

    /* Metadata is shared with the original, and is printed with the names that it has there. */
    void declare_those_named_by(const Instruction &instruction)
    {
        SmallVector<std::pair<unsigned, MDNode *>> attachments;
        instruction.getAllMetadataOtherThanDebugLoc(attachments);
        for (auto [kind, node] : attachments)
            for (const MDOperand &operand : node->operands())
                if (auto *global = mdconst::dyn_extract_or_null<GlobalValue>(operand))
                    declare(*global);
    }

    void complete(const GlobalValue &global, ValueMapper &mapper)
    {
        Value *copy = copies[&global];
        if (const auto *object = dyn_cast<GlobalObject>(&global);
            object && !isa<GlobalIFunc>(object)) {
            SmallVector<std::pair<unsigned, MDNode *>> attachments;
            object->getAllMetadata(attachments);
            for (auto [kind, node] : attachments)
                if (kind != LLVMContext::MD_dbg && kind != LLVMContext::MD_associated)
                    cast<GlobalObject>(copy)->addMetadata(kind, *node);
        }
        if (const auto *function = dyn_cast<Function>(&global)) {
            if (function->hasPersonalityFn())
                cast<Function>(copy)->setPersonalityFn(
                    mapper.mapConstant(*function->getPersonalityFn()));
            for (Instruction &instruction : instructions(cast<Function>(copy))) {
                mapper.remapInstruction(instruction);
                declare_those_named_by(instruction);
            }
            /* The map would follow an instruction to whatever a pass replaces it with. */
            for (const Instruction &instruction : instructions(function))
                if (instruction.isUsedByMetadata())
                    copies.erase(&instruction);
        } else if (const auto *variable = dyn_cast<GlobalVariable>(&global)) {
            if (variable->hasInitializer())
                cast<GlobalVariable>(copy)->setInitializer(
                    mapper.mapConstant(*variable->getInitializer()));
        } else {
            const auto &meaning = *cast<Constant>(global.getOperand(0));
            if (const auto *aliased = dyn_cast<Function>(meaning.stripInBoundsOffsets()))
                define(*aliased);
            cast<User>(copy)->setOperand(0, mapper.mapConstant(meaning));
        }
    }

    /* An entry of `copies` costs as much as the instruction, so most do without. */
    void copy_body(const Function &function, Function &copy)
    {
        DenseMap<const Value *, Value *> locals(function.getInstructionCount());
        for (const BasicBlock &block : function) {
            BasicBlock *into = BasicBlock::Create(module.getContext(), block.getName(), &copy);
            copies[&block] = into;
            for (const Instruction &instruction : block) {
                Instruction *clone = instruction.clone();
                clone->insertInto(into, into->end());
                clone->setName(instruction.getName());
                locals[&instruction] = clone;
                if (instruction.isUsedByMetadata())
                    copies[&instruction] = clone;
            }
        }
        for (Instruction &instruction : instructions(copy))
            for (Use &operand : instruction.operands())
                if (isa<Instruction>(operand))
                    operand.set(locals.lookup(operand));
    }

  public:
    Slice(const Module &original, const TargetLibraryInfo &library)
        : module("", original.getContext()), library(library)
    {
        module.setDataLayout(original.getDataLayout());
        module.setTargetTriple(original.getTargetTriple());
        if (original.getSemanticInterposition())
            module.setSemanticInterposition(true);
        /* Only their order tells these apart. */
        for (const GlobalVariable &variable : original.globals())
            if (!variable.hasName() && !variable.isConstant())
                declare(variable);
    }

    void define(const Function &function)
    {
        auto *copy = cast<Function>(declare(function));
        if (function.isDeclaration() || !copy->empty())
            return;
        copy->setLinkage(function.getLinkage());
        for (const Argument &parameter : function.args()) {
            copy->getArg(parameter.getArgNo())->setName(parameter.getName());
            copies[&parameter] = copy->getArg(parameter.getArgNo());
        }
        copy_body(function, *copy);
        stripDebugInfo(*copy);
        pending.push_back(&function);
    }

    /* A name tells the reader that it sees every use of every global. */
    void take_the_rest_of(const Module &original)
    {
        for (const GlobalValue &global : original.global_values())
            declare(global);
        if (none_of(original, [](const Function &function) {
                return function.hasPrefixData() || function.hasPrologueData();
            }))
            module.setModuleIdentifier("whole");
    }

    /* Until then the copies count as uses of the originals, which a pass would notice. */
    void detach()
    {
        ValueMapper mapper(copies, RF_NoModuleLevelChanges | RF_IgnoreMissingLocals, nullptr, this);
        while (!pending.empty())
            complete(*pending.pop_back_val(), mapper);
    }

    const Function *copy_of(StringRef name) const
    {
        return module.getFunction(name);
    }

    void note_inlining(StringRef caller, StringRef callee)
    {
        auto named = [this](StringRef name) {
            return ValueAsMetadata::get(module.getFunction(name));
        };
        module.getOrInsertNamedMetadata("selcheck.inlined")
            ->addOperand(MDNode::get(module.getContext(), {named(caller), named(callee)}));
    }

    void print(const Twine &banner)
    {
        detach();
        std::string text;
        raw_string_ostream out(text);
        /* The printer writes a word at a time, and buffers only if its stream does. */
        out.SetBuffered();
        out << "*** IR Dump " << banner << " ***\n";
        module.print(out, nullptr);
        out << "*** IR Dump End ***\n";
        out.flush();
        errs() << text;
        errs().flush();
    }
};

} // namespace selcheck

#endif
