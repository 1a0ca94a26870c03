#!/usr/bin/env python3
"""The steps of a pipeline: `opt --each-pass`, `--base-opt` and `cc`."""

import json
import os
import re
import shutil
import unittest

from harness import LLVM, SELCHECK, SOURCES, Case, function, logical_or, plain_or

OPT = f"--opt={LLVM / 'opt'}"
CLANG = str(LLVM / "clang")
MISCOMPILED = str(SOURCES / "tests/cli/stale_range.ll")
PROGRAM = """
static int twice(int x) { return x + x; }
const char *name(int x) { return x ? "one" : "other"; }
int pick(int c, int x) { void *to[] = {&&a, &&b}; goto *to[c & 1]; a: return x; b: return 2; }
int (*const hook)(int, int) = pick;
int alias(int, int) __attribute__((alias("pick")));
int larger(int x, int y) { return x > y ? twice(x) : alias(x, y); }
"""
needs_opt_19 = unittest.skipUnless(shutil.which("opt-19"), "it needs LLVM 19's opt")


def is_product(*body):
    casts = ["%a = zext i128 %x to i256", "%b = zext i128 %y to i256"]
    return function("f", "i1(i128 noundef %x, i128 noundef %y)", *casts, *body)


# To prove the one against the other is to show that a large prime has no factors.
HARD = is_product("%p = mul i256 %a, %b", f"%r = icmp eq i256 %p, {2**255 - 19}", "ret i1 %r")
EASY = is_product("ret i1 false")


def steps(report):
    return [(result["name"], result["pass"]["name"]) for result in report["results"]]


class Steps(Case):
    def survey(self, *arguments):
        """Of a real program, whose steps need not all be decided."""
        allowed = "--allow=bounded,unknown,unsupported"
        return self.report(0, *arguments, "--each-pass", allowed, "--timeout=0.02")

    def test_each_change_is_a_result_and_the_passes_are_summed_up(self):
        arguments = ["opt", OPT, "--each-pass", "--passes=sroa,dce,instcombine", MISCOMPILED]
        report = self.report(0, *arguments)
        self.assertEqual(
            [(result["line"], result["pass"]) for result in report["results"]],
            [
                (3, {"name": "SROAPass", "step": 1, "number": 1}),
                (3, {"name": "InstCombinePass", "step": 2, "number": 3}),
            ],
        )
        self.assertEqual([row["valid"] for row in report["passes"]], [1, 1])
        self.assertRegex(self.selcheck(0, *arguments).stdout, r"\nSROAPass +1 +1 ")
        self.refused("no pass changes", "opt", OPT, "--each-pass", "--passes=dce", MISCOMPILED)
        self.refused("--func=f matches no", *arguments, "--func=f")

    def test_the_plugin_shows_the_steps_that_llvm_prints(self):
        flags = ["-g", "-O2", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm"]
        self.execute(0, CLANG, *flags, self.write("a.c", PROGRAM))
        arguments = ["opt", OPT, "--passes=default<O2>", "a.ll"]
        plugged = self.survey(*arguments)
        self.assertIn(("larger", "InlinerPass"), steps(plugged))
        self.assertNotIn(("twice", "InlinerPass"), steps(plugged))
        self.assertEqual(steps(plugged), steps(self.survey(*arguments, "--plugin=none")))
        self.assertEqual(steps(plugged), steps(self.survey(*arguments, "--plugin=./missing.so")))

    def test_new_numbers_are_no_change_but_what_they_stand_for_is(self):
        def module(node, bound, variable, value):
            load = f"%r = load i8, ptr @{variable}, !range !{node}"
            return (
                f"@{variable} = private constant i8 {value}\n"
                + function("f", "i8()", load, "ret i8 %r")
                + f"!{node} = !{{i8 0, i8 {bound}}}\n"
            )

        opt = self.printer(
            "opt",
            ("At Start", module(0, 9, 0, 5)),
            ("After Renumbering", module(7, 9, 3, 5)),
            ("After Narrowing", module(7, 4, 3, 5)),
            ("After Widening", module(7, 9, 3, 5)),
            ("After Initializing", module(7, 9, 3, 6)),
        )
        report = self.report(1, "opt", opt, "--each-pass", "--passes=x", self.write("a.ll", ""))
        self.assertEqual(
            [(result["pass"]["name"], result["verdict"]) for result in report["results"]],
            [("Narrowing", "invalid"), ("Widening", "valid"), ("Initializing", "invalid")],
        )

    def test_a_cached_step_stands_for_no_other_target(self):
        def module(*addends):
            body = [f"%v{i + 1} = add i8 %v{i}, {addend}" for i, addend in enumerate(addends)]
            return function("f", "i8(i8 %v0)", *body, f"ret i8 %v{len(addends)}")

        def check(status, *addends):
            opt = self.printer("opt", ("At Start", module(1, 2, 3, 4)), ("After X", module(*addends)))
            arguments = ["opt", opt, "--each-pass", "--passes=x", "--cache=c", "--no-reduce"]
            (result,) = self.report(status, *arguments, self.write("a.ll", ""))["results"]
            return result.get("cached", False)

        self.assertEqual([check(0, 1, 3, 2, 4) for _ in range(2)], [False, True])
        for addends in [(0, 3, 2, 4), (1, 3, 3, 4), (1, 3, 2, 5), (1, 3, 2), (1, 3, 2, 4, 4)]:
            self.assertFalse(check(1, *addends))

    def test_a_convention_may_change_only_where_every_use_is_seen_to(self):
        def module(own, call, linkage="internal", more="", value=1, name="; ModuleID = 'a'\n"):
            callee = function("g", f"{linkage} {own}i8()", f"ret i8 {value}")
            return name + more + callee + function("f", "i8()", f"%r = call {call}i8 @g()", "ret i8 %r")

        def expect(status, call="fastcc ", value=1, **both):
            after = module("fastcc ", call, value=value, **both)
            opt = self.printer("opt", ("At Start", module("", "", **both)), ("After Fast", after))
            arguments = ["opt", opt, "--each-pass", "--passes=x", "--func=g", self.write("a.ll", "")]
            self.result(status, *arguments)

        expect(0)
        expect(1, value=2)
        expect(3, call="")
        expect(3, linkage="dso_local")
        expect(3, more="@hook = global ptr @g\n")
        expect(3, name="")

    def test_a_local_function_and_its_caller_are_proved_through_globalopt(self):
        callee = function("g", "internal i8(i8 %x)", "ret i8 %x")
        module = self.write("a.ll", callee + function("f", "i8()", "%r = call i8 @g(i8 1)", "ret i8 %r"))
        for plugin in [[], ["--plugin=none"]]:
            report = self.report(0, "opt", OPT, "--each-pass", "--passes=globalopt", module, *plugin)
            self.assertEqual(steps(report), [("g", "GlobalOptPass"), ("f", "GlobalOptPass")])

    def test_the_plugin_shows_a_variable_that_no_function_uses(self):
        module = self.write("a.ll", "@hook = global ptr @f\n" + plain_or("f"))
        plugin = f"-load-pass-plugin={os.path.dirname(SELCHECK)}/selcheck-plugin.so"
        dump = self.execute(0, LLVM / "opt", plugin, "-passes=globalopt", "-S", module).stderr
        self.assertIn("; ModuleID = ", dump)
        self.assertIn("@hook = global ptr @f", dump)

    def test_a_hard_step_gets_what_the_others_leave_of_a_file_s_time(self):
        dumps = [("At Start", HARD), ("After Leap", EASY), ("After Slip", EASY.replace("false", "true"))]
        arguments = ["opt", self.printer("opt", *dumps), "--each-pass", "--passes=x", "--no-reduce"]
        arguments += [self.write("a.ll", ""), "--jobs=1", "--file-timeout=1000", "--timeout=0.4"]
        leap, slip = self.report(1, *arguments)["results"]
        self.assertEqual((leap["verdict"], slip["verdict"]), ("unknown", "invalid"))
        self.assertNotIn("notes", leap)
        cut_short = [*arguments[:-2], "--timeout=1000", "--file-timeout=0.001", "--format=json"]
        self.printer("opt", *dumps[:2])
        (leap,) = json.loads(self.selcheck(3, *cut_short).stdout)["results"]
        self.assertEqual(leap["notes"], ["--file-timeout left it 0.003 s"])
        self.refused("needs --each-pass", "opt", "--passes=x", "--file-timeout=1", "a.ll")

    def test_a_step_that_kills_its_worker_is_saved(self):
        opt = self.printer("opt", ("At Start", HARD), ("After Leap", EASY))
        arguments = ["opt", opt, "--each-pass", "--passes=x", "--timeout=100", self.write("a.ll", "")]
        limited = self.script("limited", f'ulimit -c 0; ulimit -S -t 1; exec "{SELCHECK}" "$@"')
        (result,) = json.loads(self.execute(2, limited, *arguments, "--format=json").stdout)["results"]
        self.assertIn("died of signal", result["reason"])
        self.assertEqual(self.read(result["pass"]["before"]), HARD)

    def test_an_undecided_whole_names_the_step_that_is_undecided(self):
        arguments = ["opt", "--passes=a,b", "--timeout=0.2", self.write("a.ll", HARD)]
        opt = self.printer("opt", ("At Start", HARD), ("After Leap", EASY), output=EASY)
        result = self.result(3, *arguments, opt)
        self.assertEqual((result["pass"]["name"], result["steps"]["proved"]), ("Leap", 0))
        # One run of the optimizer for the whole, two for its steps, and one for the whole again.
        self.script("counted", 'case $* in *-passes*) echo >>runs ;; esac; exec ./opt "$@"')
        self.result(3, *arguments, "--opt=./counted")
        self.assertEqual(self.read("runs"), "\n" * 4)

    def test_the_steps_of_a_deleted_callee_count_for_its_caller(self):
        def check(status, first, second):
            signature = "i1(i128 noundef %x, i128 noundef %y)"
            caller = function("f", signature, "%r = call i1 @g(i128 %x, i128 %y)", "ret i1 %r")
            start, middle = (
                text.replace("i1 @f", "internal i1 @g") + caller for text in (first, second)
            )
            dumps = [("At Start", start), ("After Leap", middle), ("After Inliner", second)]
            opt = self.printer("opt", *dumps, output=second)
            arguments = ["opt", opt, "--passes=a,b", "--timeout=0.2", self.write("a.ll", start)]
            return self.result(status, *arguments)

        result = check(3, HARD, EASY)
        self.assertEqual((result["pass"]["name"], result["steps"]), ("Leap", {"count": 2, "proved": 1}))
        self.assertIn("on @g", result["reason"])
        self.assertIn("taken as one step: ", result["notes"][0])
        result = check(1, EASY, EASY.replace("false", "true"))
        self.assertEqual(result["notes"], ["the wrong step is on its callee @g"])

    def test_a_dropped_callee_counts_only_if_it_has_no_result_of_its_own(self):
        def check(status, is_deleted):
            def module(callee, *body):
                caller = function("h", "i1(i128 noundef %x, i128 noundef %y)", *body)
                return callee.replace("%y) {", "%y) nounwind willreturn memory(none) {") + caller

            # The whole is too hard for the time.
            hard = HARD.splitlines()[1:-1]
            call = "%u = call i1 @f(i128 %x, i128 %y)"
            start = module(HARD, call, *hard)
            declared = "declare i1 @f(i128 noundef, i128 noundef) nounwind willreturn memory(none)\n"
            dumps = [
                ("At Start", module(HARD, call, "ret i1 false")),
                ("After Leap", module(EASY, call, "ret i1 false")),
                ("Before Dropping", module(declared, call, "ret i1 false")),
                ("After Dropping", module(declared, "ret i1 false")),
            ]
            opt = self.printer("opt", *dumps, output=module("" if is_deleted else EASY, "ret i1 false"))
            arguments = ["opt", opt, "--passes=a,b", "--timeout=0.2", "--func=h"]
            return self.result(status, *arguments, self.write("a.ll", start))

        self.assertIn("on @f", check(3, is_deleted=True)["reason"])
        self.assertEqual(check(0, is_deleted=False)["assumes"], ["callee-attributes"])

    def test_a_step_of_a_whole_may_rest_on_what_an_earlier_form_promised(self):
        def check(status, promise):
            def module(flag, *more):
                body = [*more, f"%r = add {flag} i8 %n, 1", "ret i8 %r"]
                caller = function("f", "i8(i8 noundef %n)", "%r = call i8 @g(i8 %n)", "ret i8 %r")
                return function("g", "internal i8(i8 noundef %n)", *body) + caller

            # With such an alloca the callee is not inlined, so the whole has no proof.
            start = module(promise, "%a = alloca i8, i8 %n")
            end = function("f", "i8(i8 noundef %n)", "%r = add nsw i8 %n, 1", "ret i8 %r")
            dumps = [("At Start", start), ("After Cleaning", module("")), ("After Flagging", module("nsw"))]
            opt = self.printer("opt", *dumps, ("After Inliner", end), output=end)
            return self.result(status, "opt", opt, "--passes=a,b", self.write("a.ll", start))

        self.assertEqual(check(0, "nsw")["method"], "steps")
        self.assertEqual(check(1, "nuw")["pass"]["name"], "Flagging")

    def test_an_inliner_s_step_has_just_the_bodies_that_were_inlined(self):
        source = """
            void tick(void);
            int f(int);
            __attribute__((noinline)) int far(int x) { tick(); return f(x) + 1; }
            static int limit(void) { tick(); return 7; }
            static int near(int c, int x) { return c ? far(x) : x + limit(); }
            int f(int x) { return x ? near(0, x) : limit(); }
            int g(int x) { return near(1, x); }
        """
        flags = ["-O2", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm"]
        self.execute(0, CLANG, *flags, self.write("a.c", source))
        passes = "--passes=function(sroa),cgscc(inline)"
        report = self.report(0, "opt", OPT, "--each-pass", passes, "a.ll")
        self.assertIn(("f", "InlinerPass"), steps(report))
        arguments = ["opt", OPT, "--each-pass", passes, "a.ll", "--func=f", "--timeout=0.000001"]
        saved = self.report(3, *arguments, "--emit-ll=saved")["results"][-1]["pass"]["before"]
        bodies = re.findall(r"define .*@(\w+)\(", self.read(saved))
        self.assertEqual(bodies, ["f", "limit", "near"])

    def test_a_promise_that_no_definition_answers_for_is_a_step_of_the_caller(self):
        def check(status, callee):
            def module(attributes):
                caller = function("f", "void(ptr %p)", "call void @g(ptr %p)", "ret void")
                return f"{caller}{callee}attributes #0 = {{ {attributes} }}\n"

            opt = self.printer("opt", ("At Start", module("cold")), ("After Infer", module("nounwind")))
            return steps(self.report(status, "opt", opt, "--each-pass", "--passes=x", self.write("a.ll", "")))

        definition = "void @g(ptr %p) #0 {\n  ret void\n}\n"
        self.assertEqual(check(1, "declare void @g(ptr) #0\n"), [("f", "Infer")])
        self.assertIn(("f", "Infer"), check(1, f"define linkonce_odr {definition}"))
        self.assertEqual(check(0, f"define {definition}"), [("g", "Infer")])

    def test_such_a_step_leaves_out_what_other_callees_have_answered_for(self):
        def check(status, inferred):
            caller = function("f", "void()", "call void @own()", "call void @other()", "ret void")

            def shown(own, other):
                return f"{caller}declare void @own() #0\ndeclare void @other() #1\n" + (
                    f"attributes #0 = {{ {own} }}\nattributes #1 = {{ {other} }}\n"
                )

            def own(attributes):
                return f"define void @own() #0 {{\n  ret void\n}}\nattributes #0 = {{ {attributes} }}\n"

            opt = self.printer(
                "opt",
                ("At Start", own("cold")),
                ("Before Infer", shown("cold", "willreturn")),
                ("Before Infer", own("cold")),
                ("After Infer", own("nounwind")),
                ("Before Next", shown("nounwind", inferred)),
            )
            return steps(self.report(status, "opt", opt, "--each-pass", "--passes=x", self.write("a.ll", "")))

        self.assertEqual(check(0, "mustprogress willreturn"), [("own", "Infer"), ("f", "(between passes)")])
        check(1, "nounwind willreturn")

    def test_a_string_that_looks_like_debug_information_changes_nothing(self):
        body = function("f", "void()", "br label %next\n\nnext:", "ret void")
        string = '@s = constant [24 x i8] c"distinct !DICompileUnit("\n'
        other = [function("g", "i8(i8 %x)", f"%y = add i8 %x, {n}", "ret i8 %x") for n in (1, 2)]
        opt = self.printer("opt", ("At Start", string + body + other[0]), ("After Any", body + other[1]))
        report = self.report(0, "opt", opt, "--each-pass", "--passes=x", self.write("a.ll", ""))
        self.assertEqual(steps(report), [("g", "Any")])

    def test_a_promoted_argument_is_no_fault_of_the_caller(self):
        for passed, use in [("ptr", "%v = load i8, ptr %p"), ("ptr sret(i8)", "store i8 1, ptr %p")]:
            text = function("g", f"internal void({passed} %p)", use, "ret void")
            text += function("f", "void(ptr %p)", f"call void @g({passed} %p)", "ret void")
            passes = "--passes=cgscc(argpromotion)"
            report = self.report(3, "opt", OPT, "--each-pass", passes, self.write("a.ll", text))
            self.assertEqual(sorted(steps(report)), [(name, "ArgumentPromotionPass") for name in "fg"])

    def test_unnamed_variables_are_told_apart(self):
        def module(variable):
            store = function("f", "void()", f"store i8 1, ptr @{variable}", "ret void")
            return "@0 = global i8 0\n@1 = global i8 0\n" + store

        opt = self.printer("opt", ("At Start", module(0)), ("After Swap", module(1)))
        self.result(1, "opt", opt, "--each-pass", "--passes=x", self.write("a.ll", ""))

    def test_a_step_may_not_inline_what_can_be_interposed(self):
        def module(*body):
            flags = '!llvm.module.flags = !{!0}\n!0 = !{i32 1, !"SemanticInterposition", i32 1}\n'
            return function("g", "i8()", "ret i8 1") + function("f", "i8()", *body) + flags

        dumps = [("At Start", module("%r = call i8 @g()", "ret i8 %r")), ("After Inline", module("ret i8 1"))]
        self.result(3, "opt", self.printer("opt", *dumps), "--each-pass", "--passes=x", self.write("a.ll", ""))

    def test_a_change_after_the_last_pass_is_a_step_too(self):
        module = self.write("a.ll", logical_or("f"))
        dumps = [("At Start", logical_or("f")), ("After Right", logical_or("f").replace("%r", "%s"))]
        lying = self.printer("lying", *dumps, output=plain_or("f"))
        blamed = self.result(1, "opt", lying, "--passes=a,b", module)["pass"]
        self.assertEqual((blamed["name"], blamed["step"]), ("(between passes)", 2))

    @needs_opt_19
    def test_a_wrong_step_is_cut_down_to_a_pair_that_opt_makes(self):
        with open(MISCOMPILED) as miscompiled:
            text = miscompiled.read().replace("%slow) {", "%slow, ptr %p, i8 %v0, i8 %0) {")
        ballast = "".join(f"  store volatile i8 {i}, ptr %p\n" for i in range(40))
        module = self.write("a.ll", text.replace("  ret ", f"{ballast}  ret "))
        arguments = ["opt", "--opt=opt-19", "--each-pass", "--passes=default<O1>", module]
        report = self.report(1, *arguments)
        (wrong,) = [result for result in report["results"] if result["verdict"] == "invalid"]
        saved = wrong["pass"]
        self.assertNotIn("volatile", self.read(saved["before"]))
        self.assertEqual(wrong["at"]["file"], saved["after"])
        self.report(1, saved["before"], saved["after"])
        self.report(1, "opt", f"--opt={saved['opt']}", f"--passes={saved['passes']}", saved["before"])
        printed = self.selcheck(1, *arguments, "--no-reduce").stdout
        self.assertIn("first wrong step: InstCombinePass on @choose_copy", printed)
        self.assertEqual(self.read(saved["before"]).count("volatile"), 40)

    @needs_opt_19
    def test_only_what_differs_from_the_base_is_checked(self):
        arguments = ["opt", "--opt=opt-19", "--passes=sroa,instcombine", MISCOMPILED, "--no-reduce"]
        right = f"--base-opt={LLVM / 'opt'}"
        for mode in [[], ["--each-pass"]]:
            self.assertEqual(self.report(0, *arguments, *mode, "--base-opt=opt-19")["results"], [])
            self.assertEqual(self.report(1, *arguments, *mode, right)["summary"]["invalid"], 1)
            self.refused("cannot be run", *arguments, *mode, "--base-opt=./missing")

    def test_shards_and_baselines_know_steps(self):
        def both(make):
            return "".join(make(name) for name in "fghi")

        opt = self.printer(
            "opt",
            ("At Start", both(logical_or)),
            ("After Fold", both(plain_or)),
            ("After Fold", both(logical_or)),
        )
        arguments = ["opt", opt, "--each-pass", "--passes=x", self.write("a.ll", "")]
        self.selcheck(0, *arguments, "--baseline=b.json", "--write-baseline")
        self.assertEqual(len(json.loads(self.read("b.json"))["accepted"]), 4)
        for shard in "12":
            self.selcheck(0, *arguments, "--baseline=b.json", f"--shard={shard}/2",
                          "--format=json", f"--output={shard}.json")  # fmt: skip
        merged = self.report(0, "merge", "2.json", "1.json")
        self.assertEqual([result["pass"]["step"] for result in merged["results"]], [*range(1, 9)])

    def test_the_newest_opt_that_can_be_read_is_taken(self):
        for name, release in [("opt", 14), ("opt-19", 19), ("opt-21", 21), ("opt-99", 99)]:
            version = f'[ "$1" != --version ] || {{ echo LLVM version {release}.0; exit; }}'
            self.script(f"bin/{name}", f'{version}\nexec {LLVM}/opt "$@"')
        self.environment["PATH"] = str(self.directory / "bin")
        arguments = ["opt", "--passes=sroa", MISCOMPILED]
        self.assertIn("bin/opt-21, of LLVM 21", self.selcheck(0, *arguments).stderr)
        self.environment["PATH"] = str(self.directory)
        self.refused("there is no opt on PATH", *arguments)


class Launcher(Case):
    def test_it_builds_what_the_compiler_would_and_nothing_else(self):
        source = self.write('a "b.c', PROGRAM)
        command = [CLANG, "-O2", "-g", "-gsplit-dwarf", "-MD", "-c", source, "-o", "a.o"]

        def built():
            files = {path.name: path.read_bytes() for path in self.directory.glob("a.*")}
            for name in files:
                (self.directory / name).unlink()
            return files

        self.execute(0, *command)
        plain = built()
        done = self.selcheck(0, "cc", "--timeout=0.02", "--", *command)
        self.assertEqual((done.stdout, done.stderr), ("", ""))
        self.assertEqual(built(), plain)
        self.assertEqual(os.listdir(self.directory), [source])

    def test_reports_and_the_cache(self):
        self.write("a.c", "int f(int x) { return x > 0 ? x : 0; }")
        self.write("main.c", "int main(void) { return 0; }")
        for cached in [False, True]:
            self.selcheck(0, "cc", "--reports=r", "--cache=c", CLANG, "-O1", "a.c", "main.c")
            reports = sorted(str(path) for path in (self.directory / "r").iterdir())
            self.assertEqual(len(reports), 2)
            results = self.report(0, "merge", *reports, "--allow=unsupported")["results"]
            self.assertEqual({result["file"] for result in results}, {"a.c", "main.c"})
            self.assertEqual(any(result.get("cached") for result in results), cached)
        self.assertEqual(self.report(0, "merge", "r", "--allow=unsupported")["results"], results)
        self.refused("would overwrite", "merge", "r", f"--output={reports[0]}")
        self.refused("holds no report", "merge", "c")

    def test_the_compiler_keeps_its_streams_and_its_status(self):
        source = "int f(int x) { return x; }"
        piped = ["-O1", "-S", "-x", "c", "-", "-o", "-"]
        done = self.selcheck(0, "cc", "--verbose", "--", CLANG, *piped, input=source)
        self.assertEqual(done.stdout, self.execute(0, CLANG, *piped, input=source).stdout)
        self.assertIn("SROAPass", done.stderr)
        self.assertIn("error:", self.selcheck(1, "cc", CLANG, *piped, input="int (").stderr)
        self.selcheck(7, "cc", "--", self.script("other", "exit 7"))
        self.assertIn("no-such-cc: error:", self.selcheck(127, "cc", "no-such-cc").stderr)
        other = self.script("other", "true")
        self.assertIn("not clang", self.selcheck(0, "cc", other, "-c", "a.c").stderr)

    def compiler(self, before, after):
        self.write("dumps", f"*** IR Dump At Start ***\n{before}*** IR Dump After Fold ***\n{after}")
        job = '"./clang" "-cc1" "-emit-obj" "-x" "c" "a.c"'
        return self.script(
            "clang",
            f"""case $* in *-###) printf 'clang version 22.0\\n %s\\n' '{job}' >&2 ;;
                -cc1*) cat dumps >&2 ;; esac""",
        )

    def test_the_build_sets_the_pace_unless_a_time_out_is_given(self):
        clang = self.compiler(HARD, EASY)
        for options, is_paced in [([], True), (["--timeout=0.1"], False)]:
            self.selcheck(0, "cc", "--reports=r", *options, "--", clang, "a.c")
            self.assertEqual("--file-timeout" in self.selcheck(3, "merge", "r").stdout, is_paced)

    def test_a_wrong_step_fails_the_build_unless_it_leaves_reports(self):
        clang = self.compiler(logical_or("f"), plain_or("f"))
        self.assertIn("invalid: @f", self.selcheck(1, "cc", "--", clang, "a.c").stderr)
        self.selcheck(0, "cc", "--reports=r", "--", clang, "a.c")
        self.report(1, "merge", *map(str, (self.directory / "r").iterdir()))


if __name__ == "__main__":
    unittest.main()
