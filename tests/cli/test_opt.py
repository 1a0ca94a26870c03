#!/usr/bin/env python3
"""`selcheck opt`, with real optimizers and with ones that misbehave."""

import shutil
import unittest

from harness import LLVM, SOURCES, Case, function, logical_or, verdicts

OPT = f"--opt={LLVM / 'opt'}"
MISCOMPILED = str(SOURCES / "tests/cli/stale_range.ll")


class Opt(Case):
    def test_a_right_optimizer_passes(self):
        result = self.result(0, "opt", OPT, "--passes=sroa,instcombine", MISCOMPILED)
        self.assertNotEqual(result["method"], "identical")

    @unittest.skipUnless(shutil.which("opt-19"), "it needs LLVM 19's opt")
    def test_the_pass_at_fault_is_named_and_its_step_saved(self):
        with open(MISCOMPILED) as miscompiled:
            module = self.write("two.ll", miscompiled.read() + logical_or("bystander"))
        report = self.report(
            1, "opt", "--opt=opt-19", "--passes=sroa,early-cse,instcombine,gvn", module
        )
        self.assertEqual(verdicts(report), {"choose_copy": "invalid", "bystander": "valid"})
        blamed = report["results"][0]["pass"]
        self.assertEqual((blamed["name"], blamed["number"]), ("InstCombinePass", 3))
        for side in ["before", "after"]:
            self.assertNotIn("bystander", self.read(blamed[side]))
        self.assertNotIn("alloca", self.read(blamed["before"]))
        self.report(1, blamed["before"], blamed["after"])

    def test_what_a_pass_knows_of_callers_is_no_alarm(self):
        helper = function("helper", "internal i8(i8 %x, i8 %y)", "%r = add i8 %x, %y", "ret i8 %r")
        caller = function("caller", "i8(i8 %y)", "%r = call i8 @helper(i8 1, i8 %y)", "ret i8 %r")
        module = self.write("a.ll", helper + caller)
        result = self.result(3, "opt", OPT, "--passes=ipsccp", module, "--func=helper")
        self.assertIn("relies on the rest of the module", result["reason"])

    def test_failures_of_opt_are_named(self):
        for message, *arguments in [
            (
                "crashed (Segmentation fault)",
                "--opt=" + self.script("crash", "ulimit -c 0; kill -SEGV $$"),
            ),
            (
                "not finish in 0.1 s",
                "--opt=" + self.script("hang", "exec sleep 60"),
                "--opt-timeout=0.1",
            ),
            ("(after opt):1:1: error", "--opt=" + self.script("babble", "echo babble")),
            ("nothing to check", "--opt=" + self.script("mute", "true")),
            ("cannot be run: No such file", "--opt=./missing"),
            ("unknown pass name 'a; b'", OPT, "--passes=a; b"),
            ("nonesuch", OPT, "--opt-arg=-nonesuch"),
        ]:
            self.refused(message, "opt", "--passes=instcombine", MISCOMPILED, *arguments)


if __name__ == "__main__":
    unittest.main()
