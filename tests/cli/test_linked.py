#!/usr/bin/env python3
"""The steps of passes that change a function together with its callers, each beside wrong twins."""

import unittest

from harness import LLVM, Case, function, verdicts

OPT = f"--opt={LLVM / 'opt'}"
SHARED = "; ModuleID = 'a'\ndeclare void @use(i8)\nattributes #0 = { memory(none) nounwind willreturn }\n"


class Linked(Case):
    def unproved(self, before, after):
        """The functions whose step from the one module to the other is not valid."""
        opt = self.printer("opt", ("At Start", SHARED + before), ("After IPSCCPPass", SHARED + after))
        allowed = "--allow=unknown,unsupported"
        report = self.report(0, "opt", opt, "--each-pass", "--passes=x", allowed, self.write("a.ll", ""))
        return {result["name"] for result in report["results"] if result["verdict"] != "valid"}


class Arguments(Linked):
    def propagated(self, status, before, after, more="", added=""):
        """Each side is @g's parameter and result, and what @f and @h pass to it."""

        def module(parameter, result, *arguments):
            callee = function("g", f"internal i8(i8 {parameter})", f"%r = udiv i8 {result}, 4", "ret i8 %r")
            callers = [
                function(name, "i8(i8 %y)", "%m = and i8 %y, 3", f"%r = call i8 @g(i8 {argument})", "ret i8 %r")
                for name, argument in zip("fh", arguments)
            ]
            return f"; ModuleID = 'a'\n{more}{callee}{''.join(callers)}"

        opt = self.printer("opt", ("At Start", module(*before)), ("After IPSCCPPass", module(*after) + added))
        report = self.report(status, "opt", opt, "--each-pass", "--passes=x", self.write("a.ll", ""))
        return {result["name"]: result.get("assumes", result["verdict"]) for result in report["results"]}

    def test_a_constant_argument_counts_only_if_every_call_passes_it(self):
        before, after = ("%x", "%x", 8, 8), ("%x", "8", 8, 8)
        self.assertEqual(self.propagated(0, before, after), {"g": ["known-callers"]})
        self.propagated(3, before, ("%x", "4", 8, 8))
        self.propagated(3, ("%x", "%x", 8, 4), ("%x", "8", 8, 4))
        self.propagated(3, ("%x", "%x", "%y", 8), ("%x", "8", "%y", 8))
        self.propagated(3, before, after, more="@hook = global ptr @g\n")

    def test_a_constant_argument_of_a_variadic_function(self):
        def module(used, second):
            callee = f"define internal void @g(i8 %x, ...) {{\n  call void @use(i8 {used})\n  ret void\n}}\n"
            calls = [f"call void (i8, ...) @g({given})" for given in ["i8 8, i32 1", second]]
            return callee + function("f", "void()", *calls, "ret void")

        self.assertEqual(self.unproved(module("%x", "i8 8"), module(8, "i8 8")), set())
        self.assertEqual(self.unproved(module("%x", "i8 4, i8 8"), module(8, "i8 4, i8 8")), {"g"})

    def test_each_caller_is_held_to_a_new_range(self):
        def check(status, second, **more):
            after = ("range(i8 0, 4) %x", "0", "%m", second)
            return self.propagated(status, ("%x", "%x", "%m", second), after, **more)

        self.assertEqual(check(0, 2), {"g": ["known-callers"], "f": "valid", "h": "valid"})
        for outside in ["%y", 4]:
            self.assertIn(check(3, outside)["h"], ("unknown", "unsupported"))
        clone = function("clone", "i8()", "%r = call i8 @g(i8 9)", "ret i8 %r")
        self.assertEqual(check(3, 2, added=clone), {"g": "unsupported"})

    def test_ipsccp_on_a_function_that_is_called_and_one_that_is_not(self):
        body = ["%c = icmp eq ptr %p, null", "%r = select i1 %c, i8 %y, i8 %x", "store i8 %r, ptr %p"]
        text = "".join(function(name, "internal void(ptr %p, i8 %x, i8 %y)", *body, "ret void") for name in "gd")
        text += function("f", "void(ptr nonnull %p, i8 %y)", "call void @g(ptr %p, i8 3, i8 %y)", "ret void")
        report = self.report(0, "opt", OPT, "--each-pass", "--passes=ipsccp", self.write("a.ll", text))
        assumed = {result["name"]: result.get("assumes") for result in report["results"]}
        self.assertEqual(assumed, {"g": ["known-callers"], "d": ["known-callers"], "f": None})

    def test_a_call_of_itself_is_held_to_a_new_range_too(self):
        def check(passed):
            def module(fact, shown):
                body = ["%q = udiv i8 %x, 4", f"call void @use(i8 {shown})", f"call void @g(i8 {passed})"]
                callee = function("g", f"internal void(i8 {fact} %x)", *body, "ret void")
                return callee + function("f", "void()", "call void @g(i8 1)", "ret void")

            return self.unproved(module("", "%q"), module("range(i8 0, 4)", "0"))

        self.assertEqual(check(3), set())
        self.assertEqual(check(9), {"g"})

    def test_a_result_that_a_function_needs_of_itself_is_not_lost(self):
        def check(used):
            caller = "call {} @g(i8 1)"
            body = ["%r = call i8 @g(i8 %x)", f"call void @use(i8 {used})", "ret i8 %x"]
            before = function("g", "internal i8(i8 %x)", *body)
            before += function("f", "void()", "%r = " + caller.format("i8"), "ret void")
            body = ["call void @g(i8 %x)", "call void @use(i8 %x)", "ret void"]
            after = function("g", "internal void(i8 %x)", *body)
            return self.unproved(before, after + function("f", "void()", caller.format("void"), "ret void"))

        self.assertEqual(check("%x"), set())
        self.assertEqual(check("%r"), {"g"})

    def test_a_global_that_every_call_passes(self):
        def module(place, attributes=""):
            callee = function("g", f"internal void(ptr %p){attributes}", f"store i8 1, ptr {place}", "ret void")
            caller = function("f", "void()", "call void @g(ptr @a)", "ret void")
            return "@a = global i8 0\n@b = global i8 0\nattributes #1 = { memory(argmem: write) }\n" + callee + caller

        self.assertEqual(self.unproved(module("%p"), module("@a")), set())
        self.assertEqual(self.unproved(module("%p"), module("@b")), {"g"})
        self.assertEqual(self.unproved(module("%p", " #1"), module("@a", " #1")), {"g"})


class CalleeLists(Linked):
    def listed(self, *passed, linkage="internal", attributes="", callee="%p", more=""):
        def module(metadata):
            body = ["%q = load ptr, ptr %m", f"call void {callee}(i8 1){metadata}", "call void @h(ptr %p, ptr %m)"]
            text = function("g", f"internal void(ptr %p, ptr %m){attributes}", *body, "ret void")
            text += function("h", f"{linkage} void(ptr %r, ptr %m)", "call void @g(ptr %r, ptr %m)", "ret void")
            calls = [f"call void @h(ptr {one}, ptr %x)" for one in passed]
            text += function("f", "void(ptr %x)", *calls, "ret void")
            text += "declare void @other(i8)\nattributes #1 = { null_pointer_is_valid }\n"
            return text + more + ("!0 = !{ptr @use}\n" if metadata else "")

        return self.unproved(module(""), module(", !callees !0"))

    def test_a_list_holds_if_nothing_else_is_ever_passed(self):
        self.assertEqual(self.listed("@use", "null"), set())

    def test_a_list_that_may_leave_a_callee_out(self):
        self.assertEqual(self.listed("@use", "@other"), {"g"})
        self.assertEqual(self.listed("@use", "%x"), {"g"})
        self.assertEqual(self.listed("@use", "null", attributes=" #1"), {"g"})
        self.assertEqual(self.listed("@use", linkage="hidden"), {"g"})
        self.assertEqual(self.listed("@use", more="@hook = global ptr @h\n"), {"g"})
        self.assertEqual(self.listed("@use", callee="%q"), {"g"})


class Results(Linked):
    @staticmethod
    def module(returned, shown, result="", call="", linkage="internal"):
        body = ["%m = and i8 %x, 1", "call void @use(i8 %x)", f"ret i8 {returned}"]
        caller = [f"%r = call {call} i8 @g(i8 %y)", "%h = lshr i8 %r, 1", f"ret i8 {shown}"]
        return function("g", f"{linkage} {result} i8(i8 %x)", *body) + function("f", "i8(i8 %y)", *caller)

    def test_a_constant_moves_to_the_callers(self):
        before = self.module("7", "%r")
        self.assertEqual(self.unproved(before, self.module("poison", "7").replace("i8 %r, 1", "i8 7, 1")), set())
        self.assertEqual(self.unproved(before, self.module("poison", "8").replace("i8 %r, 1", "i8 7, 1")), {"f"})

    def test_a_result_that_is_no_constant_does_not(self):
        after = self.module("poison", "0").replace("i8 %r, 1", "i8 0, 1")
        self.assertEqual(self.unproved(self.module("%m", "%r"), after), {"g"})

    def test_poison_is_returned_only_where_no_call_minds(self):
        self.assertEqual(self.unproved(self.module("7", "%r"), self.module("poison", "%r")), {"g"})
        for both in {"call": "noundef"}, {"result": "noundef"}, {"linkage": "dso_local"}:
            after = self.module("poison", "7", **both).replace("i8 %r, 1", "i8 7, 1")
            self.assertIn("g", self.unproved(self.module("7", "%r", **both), after))

    def test_a_range_is_checked_in_the_callee_and_used_in_the_caller(self):
        def check(returned, linkage="internal"):
            after = self.module(returned, "0", linkage=linkage).replace(" i8 @g(i8 %x", " range(i8 0, 2) i8 @g(i8 %x")
            return self.unproved(self.module(returned, "%h", linkage=linkage), after)

        self.assertEqual(check("%m"), set())
        self.assertEqual(check("%x"), {"g"})
        self.assertEqual(check("%m", "linkonce_odr"), {"f"})

    def test_a_call_that_is_dropped_is_not_held_to_what_the_others_pass(self):
        def module(returned, *dropped):
            callee = function("g", "internal i8(i8 %x) #0", f"ret i8 {returned}")
            kept = function("h", "void()", "%r = call i8 @g(i8 1)", "ret void")
            return callee + kept + function("f", "i8()", *dropped)

        before = module("%x", "%r = call i8 @g(i8 2)", "ret i8 %r")
        self.assertEqual(self.unproved(before, module("1", "ret i8 1")), {"f"})


class DeadParts(Linked):
    @staticmethod
    def module(parameters, shown, arguments, result="i8", linkage="internal"):
        callee = function("g", f"{linkage} {result}({parameters})", f"call void @use(i8 {shown})", "ret " + {"i8": "i8 3"}.get(result, "void"))
        call = ("" if result == "void" else "%r = ") + f"call {result} @g({arguments})"
        return callee + function("f", "void(i8 %a, i8 %b)", call, "ret void")

    def test_a_parameter_goes_with_its_arguments(self):
        before = self.module("i8 noundef %x, i8 noundef %y", "%y", "i8 noundef %a, i8 noundef %b")
        self.assertEqual(self.unproved(before, self.module("i8 noundef %y", "%y", "i8 noundef %b")), set())
        self.assertEqual(self.unproved(before, self.module("i8 noundef %y", "%y", "i8 noundef %a")), {"f"})
        self.assertIn("g", self.unproved(before, self.module("i8 noundef %y", "0", "i8 noundef %b")))
        stale = self.module("i8 noundef %y", "%y", "i8 noundef %a, i8 noundef %b")
        self.assertIn("g", self.unproved(before, stale))

    def test_only_a_local_function_loses_one(self):
        before = self.module("i8 %x, i8 %y", "%y", "i8 %a, i8 %b", linkage="dso_local")
        self.assertIn("g", self.unproved(before, self.module("i8 %y", "%y", "i8 %b", linkage="dso_local")))

    def test_a_result_goes_if_no_caller_needs_it(self):
        before, after = self.module("i8 %x", "%x", "i8 %a"), self.module("i8 %x", "%x", "i8 %a", "void")
        self.assertEqual(self.unproved(before, after), set())
        self.assertEqual(self.unproved(before, self.module("i8 %x", "0", "i8 %a", "void")), {"g"})
        needs = before.replace("(i8 %a)\n", "(i8 %a)\n  call void @use(i8 %r)\n")
        self.assertEqual(self.unproved(needs, after.replace("(i8 %a)\n", "(i8 %a)\n  call void @use(i8 0)\n")), {"f"})

    def test_poison_is_passed_only_for_what_is_ignored(self):
        def check(shown, parameter="i8 %x", argument="i8 poison", linkage="dso_local"):
            before = self.module("i8 noundef %x", shown, "i8 noundef %a", linkage=linkage)
            return self.unproved(before, self.module(parameter, shown, argument, linkage=linkage))

        self.assertEqual(check("0"), set())
        self.assertEqual(check("%x"), {"f"})
        self.assertEqual(check("0", parameter="i8 noundef %x"), {"f"})
        self.assertEqual(check("0", argument="i8 noundef poison"), {"f"})
        self.assertEqual(check("0", linkage="linkonce_odr"), {"f"})


class Variables(Linked):
    def check(self, *elsewhere, linkage="internal", more=""):
        def module(kind, shown):
            reader = function("f", "i8()", "%v = load i8, ptr @v", f"ret i8 {shown}")
            other = function("h", "void(ptr %p, i1 %c)", *elsewhere, "ret void")
            copy = "declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)\ndeclare void @keep(ptr)\n"
            return f"@v = {linkage} {kind} i8 5\n{more}{copy}{reader}{other}"

        return self.unproved(module("global", "%v"), module("unnamed_addr constant", "5"))

    def test_one_that_is_only_read_is_a_constant(self):
        self.assertEqual(self.check(), set())
        self.assertEqual(self.check("%q = select i1 %c, ptr %p, ptr @v", "%w = load i8, ptr %q"), set())
        self.assertEqual(self.check("call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr @v, i64 1, i1 false)"), set())

    def test_one_that_may_be_written_is_not(self):
        for lines in (
            ["store i8 1, ptr @v"],
            ["%q = select i1 %c, ptr %p, ptr @v", "%r = getelementptr i8, ptr %q, i64 0", "store i8 1, ptr %r"],
            ["br label %a", "b:", "store i8 1, ptr %q", "ret void", "a:", "%q = getelementptr i8, ptr @v, i64 0", "br label %b", "z:"],
            ["call void @llvm.memcpy.p0.p0.i64(ptr @v, ptr %p, i64 1, i1 false)"],
            ["call void @keep(ptr @v)"],
            ["store ptr @v, ptr %p"],
            ["%n = ptrtoint ptr @v to i64"],
        ):
            with self.subTest(lines):
                self.assertIn("f", self.check(*lines))
        self.assertIn("f", self.check(linkage="dso_local"))
        self.assertIn("f", self.check(more="@hook = global ptr @v\n"))

    def test_one_that_is_compared_keeps_its_address(self):
        self.assertIn("h", self.check("%e = icmp eq ptr %p, @v", "store i1 %e, ptr %p"))


class Cycles(Linked):
    @staticmethod
    def module(parameter="", promise="", stored="null"):
        first = function("f", f"void(ptr %p) {promise}", "call void @g(ptr %p)", "ret void")
        body = [f"store ptr {stored}, ptr @v", "call void @f(ptr null)", "ret void"]
        return "@v = global ptr null\n" + first + function("g", f"void(ptr {parameter} %p) {promise}", *body)

    def verdicts(self, status, before, after):
        opt = self.printer("opt", ("At Start", before), ("After Infer", after))
        return verdicts(self.report(status, "opt", opt, "--each-pass", "--passes=x", self.write("a.ll", "")))

    def test_what_a_callee_promises_in_the_same_step_is_checked_in_its_own(self):
        def check(status, **both):
            after = self.module("captures(none)", **both).replace("@f(ptr %p)", "@f(ptr captures(none) %p)")
            return self.verdicts(status, self.module(**both), after)

        self.assertEqual(check(0), {"f": "valid", "g": "valid"})
        self.assertEqual(check(3, stored="%p"), {"f": "valid", "g": "unknown"})

    def test_a_promise_to_return_does_not_rest_on_itself(self):
        found = self.verdicts(1, self.module(), self.module(promise="willreturn"))
        self.assertNotIn("valid", found.values())


class Pipelines(Linked):
    def test_a_program_is_proved_through_all_three_passes(self):
        source = """
            static int table[4] = {3, 1, 4, 1};
            void report(const char *);
            __attribute__((noinline)) static int fail(const char *why, int unused) { report(why); return 0; }
            __attribute__((noinline)) static int digit(int i) { return table[i & 3] & 7; }
            int first(int i) { return i < 0 ? fail("low", i) : digit(i) / 2; }
            int second(int i) { return i > 9 ? fail("high", 1) : digit(i + 1) < 8; }
        """
        flags = ["-O2", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm"]
        self.execute(0, LLVM / "clang", *flags, self.write("a.c", source))
        for plugin in [], ["--plugin=none"]:
            report = self.report(0, "opt", OPT, "--passes=default<O2>", "a.ll", *plugin)
            self.assertEqual([result["verdict"] for result in report["results"]], ["valid"] * 4)


if __name__ == "__main__":
    unittest.main()
