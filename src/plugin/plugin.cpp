/* A pass plugin for opt and clang that prints the IR between passes, as -print-changed
 * -print-module-scope does. Those options print the whole module twice for each pass on each
 * function; this prints only the functions that a pass works on, with what they refer to. It adds
 * no pass and leaves the module as it is. LLVM's C API has no such hooks. */
#include "inliner_watch.hpp"

#include "llvm/Analysis/LazyCallGraph.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"

using namespace selcheck;

namespace
{

/* The functions that a pass works on, by name, as a pass may delete or replace them. None stands
 * for all. */
using Names = std::vector<std::string>;

class Printer
{
    const Module *module = nullptr;
    std::optional<TargetLibraryInfoImpl> known_functions;
    std::unique_ptr<TargetLibraryInfo> library;
    Names shown; /* by the latest dump */
    hash_code shown_as = 0;
    InlinerWatch *watch = nullptr; /* which the context owns */

    Names scope_of(Any &unit)
    {
        SetVector<const Function *> functions;
        if (auto *function = any_cast<const Function *>(&unit))
            functions.insert(*function);
        else if (auto *loop = any_cast<const Loop *>(&unit))
            functions.insert((*loop)->getHeader()->getParent());
        else if (auto *cycle = any_cast<const LazyCallGraph::SCC *>(&unit))
            for (const LazyCallGraph::Node &node : **cycle)
                functions.insert(&node.getFunction());
        else
            module = any_cast<const Module *>(unit);
        Names names;
        for (const Function *function : functions) {
            module = function->getParent();
            names.push_back(function->getName().str());
        }
        return is_contained(names, "") ? Names() : names;
    }

    static bool runs_others(StringRef pass)
    {
        return isSpecialPass(pass, {"PassManager", "PassAdaptor", "AnalysisManagerProxy",
                                    "DevirtSCCRepeatedPass", "ModuleInlinerWrapperPass"});
    }

    SmallVector<const Function *> shown_functions() const
    {
        SmallVector<const Function *> functions;
        if (shown.empty())
            append_range(functions, make_pointer_range(*module));
        for (const std::string &name : shown)
            if (const Function *function = module->getFunction(name))
                functions.push_back(function);
        return functions;
    }

    /* Some passes, such as IPSCCP, do not own up to every change. One that this misses too shows in
     * a later dump. */
    hash_code fingerprint() const
    {
        hash_code hash = 0;
        for (const Function *function : shown_functions()) {
            hash = hash_combine(hash, function->getAttributes().getRawPointer());
            for (const Instruction &instruction : instructions(function)) {
                hash = hash_combine(hash, &instruction, instruction.getRawSubclassOptionalData(),
                                    hash_combine_range(instruction.operand_values()));
                if (const auto *call = dyn_cast<CallBase>(&instruction))
                    hash = hash_combine(hash, call->getAttributes().getRawPointer());
                else if (isa<LoadInst, StoreInst>(instruction))
                    hash = hash_combine(hash, getLoadStoreAlignment(&instruction).value());
            }
        }
        return hash;
    }

    void dump(const Twine &banner)
    {
        Slice slice(*module, *library);
        for (const Function *function : shown_functions())
            slice.define(*function);
        if (shown.empty())
            slice.take_the_rest_of(*module);
        shown_as = fingerprint();
        slice.print(banner);
    }

    void start_watch()
    {
        auto handler = std::make_unique<InlinerWatch>(*module, shown_functions(), *library);
        watch = handler.get();
        module->getContext().setDiagnosticHandler(std::move(handler));
    }

    void show_callers_too()
    {
        SetVector<const Function *> callers;
        for (const Function *function : shown_functions())
            for (const User *user : function->users())
                if (const auto *call = dyn_cast<CallBase>(user))
                    callers.insert(call->getFunction());
        for (const Function *caller : callers)
            if (caller->hasName() && !is_contained(shown, caller->getName()))
                shown.push_back(caller->getName().str());
    }

  public:
    void before(StringRef pass, Any unit)
    {
        if (runs_others(pass) || any_cast<const MachineFunction *>(&unit))
            return;
        Names scope = scope_of(unit);
        if (!known_functions) {
            known_functions.emplace(module->getTargetTriple());
            library = std::make_unique<TargetLibraryInfo>(*known_functions);
            /* The numbers of passes come in pieces, each of which would wake the reader. */
            errs().SetBuffered();
            dump("At Start");
        }
        if (scope != shown) {
            shown = std::move(scope);
            dump("Before " + pass);
        }
        if (pass == "InlinerPass" && !shown.empty())
            start_watch();
    }

    void after(StringRef pass, const PreservedAnalyses &preserved)
    {
        if (watch && pass == "InlinerPass")
            append_range(shown, std::exchange(watch, nullptr)->finish(pass));
        if (!module || runs_others(pass) ||
            (preserved.areAllPreserved() && fingerprint() == shown_as))
            return;
        /* These change the calls of a function with it. */
        if ((pass == "ArgumentPromotionPass" || pass == "AttributorCGSCCPass") && !shown.empty())
            show_callers_too();
        dump("After " + pass);
    }
};

void add_hooks(PassBuilder &builder)
{
    PassInstrumentationCallbacks *hooks = builder.getPassInstrumentationCallbacks();
    if (!hooks)
        return;
    auto printer = std::make_shared<Printer>();
    hooks->registerBeforeNonSkippedPassCallback(
        [printer](StringRef pass, Any unit) { printer->before(pass, std::move(unit)); });
    hooks->registerAfterPassCallback(
        [printer](StringRef pass, const Any &, const PreservedAnalyses &preserved) {
            printer->after(pass, preserved);
        });
    hooks->registerAfterPassInvalidatedCallback(
        [printer](StringRef pass, const PreservedAnalyses &) {
            printer->after(pass, PreservedAnalyses::none());
        });
}

} // namespace

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo()
{
    return {LLVM_PLUGIN_API_VERSION, "selcheck", LLVM_VERSION_STRING, add_hooks};
}
