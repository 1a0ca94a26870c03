#!/usr/bin/env python3
"""Where releases of LLVM give one text different meanings, and how selcheck tells which is meant."""

import json
import subprocess
import unittest

from harness import LLVM, SELCHECK, Case, function, verdicts


def pair(signature, source, target, name=""):
    """A body is its instructions with "; " between them."""
    return "".join(
        function(side + name, signature, *body.split("; "))
        for side, body in (("src", source), ("tgt", target))
    )


def gives(operation, value, name=""):
    return pair("half()", f"%r = {operation}; ret half %r", f"ret half {value}", name)


TINY = "half 0xH0001"
ONLY_22, BOTH, ONLY_23 = ("valid", "invalid"), ("valid", "valid"), ("invalid", "valid")
# An operation with nsz, a result, and the releases that allow it.
ZEROS = [
    ("fsub nsz half 2.0, 2.0", "-0.0", ONLY_22),
    ("fadd nsz half 0.0, 0.0", "-0.0", BOTH),
    (f"fmul nsz {TINY}, 0.125", "-0.0", ONLY_22),
    ("fmul nsz half 3.0, 0.0", "-0.0", BOTH),
    ("fdiv nsz half 3.0, 0xH7C00", "-0.0", ONLY_22),
    ("fdiv nsz half 0.0, 3.0", "-0.0", BOTH),
    ("fdiv nsz half 3.0, 0.0", "0xHFC00", BOTH),
    ("frem nsz half 3.0, 3.0", "-0.0", ONLY_22),
    ("frem nsz half 0.0, 3.0", "-0.0", BOTH),
    ("fneg nsz half 0.0", "0.0", BOTH),
    ("fptrunc nsz float 0x3810000000000000 to half", "-0.0", ONLY_22),
    ("select nsz i1 true, half 0.0, half 1.0", "-0.0", BOTH),
    ("call nsz half @llvm.fabs(half 0.0)", "-0.0", ONLY_22),
    ("call nsz half @llvm.floor(half 0.5)", "-0.0", ONLY_22),
    ("call nsz half @llvm.sqrt(half 0.0)", "-0.0", BOTH),
    ("call nsz half @llvm.copysign(half 0.0, half 3.0)", "-0.0", ONLY_22),
    ("call nsz half @llvm.copysign(half 3.0, half 0.0)", "-3.0", BOTH),
    ("call nsz half @llvm.fma(half 1.0, half 1.0, half -1.0)", "-0.0", ONLY_22),
    ("call nsz half @llvm.fma(half 0.0, half 1.0, half 0.0)", "-0.0", BOTH),
    ("call nsz half @llvm.maximum(half 0.0, half -0.0)", "-0.0", BOTH),
    ("call nsz half @llvm.maximum(half 0.0, half 0.0)", "-0.0", ONLY_22),
    ("call nsz half @llvm.minimumnum(half 0.0, half 3.0)", "-0.0", ONLY_22),
    ("call nsz half @llvm.vector.reduce.fmaximum(<1 x half> zeroinitializer)", "-0.0", ONLY_22),
    ("call nsz half @llvm.vector.reduce.fmaximum(<2 x half> <half 0.0, half -0.0>)", "-0.0", BOTH),
]
EXACT_ZERO = gives(*ZEROS[0][:2])
FLAGGED_FABS = pair(
    "half(half %x)",
    "%r = call half @llvm.fabs(half %x); ret half %r",
    "%r = call nsz half @llvm.fabs(half %x); ret half %r",
)


def late_load(attributes):
    return f"declare void @work() {attributes}\n" + pair(
        "void(ptr dereferenceable(1) %p)",
        "call void @work(); ret void",
        "call void @work(); %v = load i8, ptr %p; ret void",
    )


class Meanings(Case):
    def under(self, release, text):
        command = SELCHECK, self.write("t.ll", text), f"--llvm={release}", "--format=json"
        done = subprocess.run(command, cwd=self.directory, capture_output=True, check=False)
        return verdicts(json.loads(done.stdout))

    def assert_verdicts(self, expected, text):
        self.assertEqual(tuple(self.under(n, text)["src"] for n in (22, 23)), expected)

    def test_the_zeros_that_nsz_allows(self):
        """The prover finds a fault in each exact target, and the interpreter has to confirm it."""
        text = ""
        for i, (operation, value, _) in enumerate(ZEROS):
            flagged = f"%r = {operation}; ret half %r"
            text += gives(operation, value, f"_{i}")
            text += pair("half()", flagged.replace(" nsz", ""), flagged, f"_added_{i}")
        for column, release in enumerate((22, 23)):
            found = self.under(release, text)
            for i, (operation, _, allowed) in enumerate(ZEROS):
                with self.subTest(operation, release=release):
                    self.assertEqual(found[f"src_{i}"], allowed[column])
                    is_exact = allowed[column] == "invalid"
                    self.assertEqual(found[f"src_added_{i}"], "valid" if is_exact else "invalid")

    def test_nsz_is_the_same_as_flipping_each_operand(self):
        operations = [f"{name} FLAG half %a, %b" for name in ("fadd", "fsub", "fmul", "fdiv")]
        operations += ["fneg FLAG half %a", "call FLAG half @llvm.copysign(half %a, half %b)"]
        operations += [f"call FLAG half @llvm.{name}(half %a)" for name in ("fabs", "ceil", "sqrt")]
        text = ""
        for i, operation in enumerate(operations):
            copies = "%a = select FLAG i1 true, half %x, half %x; "
            copies += "%b = select FLAG i1 true, half %y, half %y"
            text += pair(
                "half(half noundef %x, half noundef %y)",
                f"{copies.replace('FLAG', '')}; %r = {operation.replace('FLAG', 'nnan nsz')}; ret half %r",
                f"{copies.replace('FLAG', 'nsz')}; %r = {operation.replace('FLAG', 'nnan')}; ret half %r",
                f"_{i}",
            )
        report = self.report(0, self.write("t.ll", text), "--llvm=23", "--bidirectional", "--timeout=120")
        self.assertEqual(report["summary"]["valid"], len(operations))

    def test_nsz_on_fabs(self):
        self.assert_verdicts(ONLY_23, FLAGGED_FABS)

    def test_nsz_on_a_call_s_result(self):
        call = "%r = call half @f(); ret half %r"
        text = pair("half()", call, call.replace("call", "call nsz"))
        self.assert_verdicts(ONLY_23, "declare half @f()\n" + text)

    def test_nsz_amid_code_that_is_aligned(self):
        rest = "".join(f"; %v{i + 1} = call half @f(half %v{i})" for i in range(60))
        text = pair(
            "half(half noundef nofpclass(nan inf) %x)",
            f"%v0 = fsub nsz half %x, %x{rest}; ret half %v60",
            f"%v0 = fneg half 0.0{rest}; ret half %v60",
        )
        self.assert_verdicts(ONLY_22, "declare half @f(half)\n" + text)

    def test_what_was_dereferenceable_may_be_freed(self):
        self.assert_verdicts(ONLY_22, late_load(""))
        self.assert_verdicts(BOTH, late_load("nofree nosync"))

    def test_a_volatile_load_may_trap(self):
        load, division = "%v = load volatile i8, ptr %p", "%r = udiv i8 1, %x"
        text = pair(
            "i8(ptr %p, i8 %x)", f"{load}; {division}; ret i8 %r", f"{division}; {load}; ret i8 %r"
        )
        self.assert_verdicts(ONLY_22, text)


class Telling(Case):
    def checkout(self, name, release):
        version = f"  set(LLVM_VERSION_MAJOR {release})\n"
        self.write(f"{name}/cmake/Modules/LLVMVersion.cmake", version)
        return self.write(f"{name}/llvm/test/t.ll", EXACT_ZERO)

    def test_a_verdict_that_depends_on_a_guess_says_so(self):
        for text in EXACT_ZERO, late_load(""):
            result = self.result(0, self.write("t.ll", text))
            self.assertIn("llvm-22", result["assumes"])
            self.assertIn("--llvm", result["notes"][0])
            self.assertNotIn("llvm-22", self.result(0, "t.ll", "--llvm=22").get("assumes", []))
        result = self.result(1, self.write("t.ll", FLAGGED_FABS))
        self.assertIn("by LLVM 23's it is valid", result["reason"])

    def test_a_division_whose_mask_may_be_poison_names_the_reading(self):
        division = "%r = call <2 x i4> @llvm.masked.udiv.v2i4(<2 x i4> %x, <2 x i4> %x, <2 x i1> %m)"
        for promise, assumed in ("", ["poison-mask-is-ub"]), ("noundef", []):
            signature = f"<2 x i4>(<2 x i4> %x, <2 x i1> {promise} %m)"
            text = function("src", signature, division, "ret <2 x i4> %r")
            text += function("tgt", signature, "ret <2 x i4> splat (i4 1)")
            self.assertEqual(self.result(0, self.write("t.ll", text), "--llvm=23").get("assumes", []), assumed)

    def test_one_that_does_not_says_nothing(self):
        self.assertNotIn("assumes", self.result(0, self.write("t.ll", gives(*ZEROS[1][:2]))))

    def test_by_the_module(self):
        producer = '!llvm.ident = !{!0}\n!0 = !{!"clang version 23.1.0"}\n'
        for sign in producer, "declare void @g() noipa\n":
            self.selcheck(1, self.write("t.ll", EXACT_ZERO + sign))
            self.selcheck(0, "t.ll", "--llvm=22")

    def test_by_the_checkout_of_each_file_even_with_a_cache(self):
        files = self.checkout("old", 22), self.checkout("new", 23), self.checkout("older", 21)
        results = self.report(1, "rules", *files, "--jobs=1", "--cache=cache")["results"]
        self.assertEqual([r["verdict"] for r in results], ["valid", "invalid", "valid"])
        self.assertNotIn("assumes", results[0])

    def test_by_the_optimizer(self):
        before, after = (
            function("f", "half()", *body)
            for body in (["%r = fsub nsz half 2.0, 2.0", "ret half %r"], ["ret half -0.0"])
        )
        self.write("t.ll", "; RUN: opt -S -passes=instsimplify %s | FileCheck %s\n" + before)
        output = self.directory / self.write("after.ll", after)
        for release, status in (22, 0), (23, 1):
            opt = self.script(
                "opt",
                f"""case "$*" in
                    *--version*) echo LLVM version {release}.1.0 ;;
                    *) exec '{LLVM}/opt' -S '{output}' ;;
                esac""",
            )
            self.assertNotIn("assumes", self.result(status, "tests", "t.ll", f"--opt={opt}"))


if __name__ == "__main__":
    unittest.main()
