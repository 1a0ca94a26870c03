#ifndef SELCHECK_PLUGIN_INLINER_WATCH_HPP
#define SELCHECK_PLUGIN_INLINER_WATCH_HPP

#include "slice.hpp"

#include "llvm/ADT/StringSet.h"
#include "llvm/IR/DiagnosticInfo.h"

namespace selcheck
{

/* While an inliner runs, its remarks tell which callees belong in the dump from before it. */
class InlinerWatch final : public DiagnosticHandler
{
    const Module &module;
    Slice before;
    StringSet<> inlined;
    std::unique_ptr<DiagnosticHandler> usual;

    /* The inliner empties a callee with its last call, and only then makes its remark. */
    void keep_doomed_callees(const Function &caller)
    {
        SmallVector<const Function *> doomed;
        for (const Instruction &instruction : instructions(caller))
            for (const Value *operand : instruction.operand_values())
                if (const Function *callee =
                        isa<Function>(operand) ? module.getFunction(operand->getName()) : nullptr;
                    callee && callee->isDiscardableIfUnused() && callee->hasOneLiveUse() &&
                    !callee->hasFnAttribute(Attribute::NoInline))
                    doomed.push_back(callee);
        for (const Function *callee : doomed)
            before.define(*callee);
        before.detach();
    }

    void take_in(const Function &caller, const Function &callee)
    {
        if (!callee.isDiscardableIfUnused() || !callee.hasZeroLiveUses())
            before.define(callee);
        before.detach();
        const Function *copy = before.copy_of(callee.getName());
        if (!copy)
            return;
        before.note_inlining(caller.getName(), callee.getName());
        inlined.insert(callee.getName());
        keep_doomed_callees(*copy);
    }

    const Function *named_in(const DiagnosticInfoOptimizationBase &remark, StringRef key) const
    {
        for (const auto &argument : remark.getArgs())
            if (argument.Key == key)
                return module.getFunction(argument.Val);
        return nullptr;
    }

  public:
    InlinerWatch(const Module &module, ArrayRef<const Function *> callers,
                 const TargetLibraryInfo &library)
        : module(module), before(module, library), usual(module.getContext().getDiagnosticHandler())
    {
        for (const Function *caller : callers)
            before.define(*caller);
        before.detach();
        for (const Function *caller : callers)
            keep_doomed_callees(*caller);
    }

    /* Gives the inlined callees that are still there. The context then deletes this. */
    std::vector<std::string> finish(StringRef pass)
    {
        std::vector<std::string> left;
        if (!inlined.empty())
            before.print("Before " + pass);
        for (const StringRef name : inlined.keys())
            if (const Function *callee = module.getFunction(name);
                callee && !callee->hasZeroLiveUses())
                left.push_back(name.str());
        module.getContext().setDiagnosticHandler(std::exchange(usual, nullptr));
        return left;
    }

    bool isAnyRemarkEnabled() const override
    {
        return true;
    }

    bool isPassedOptRemarkEnabled(StringRef /*pass*/) const override
    {
        return true;
    }

    bool handleDiagnostics(const DiagnosticInfo &diagnostic) override
    {
        const auto *remark = dyn_cast<DiagnosticInfoOptimizationBase>(&diagnostic);
        if (!remark)
            return usual->handleDiagnostics(diagnostic);
        const Function *caller = named_in(*remark, "Caller"), *callee = named_in(*remark, "Callee");
        if (remark->isPassed() && caller && callee && before.copy_of(caller->getName()))
            take_in(*caller, *callee);
        return true;
    }
};

} // namespace selcheck

#endif
