#!/usr/bin/env python3
"""Which functions are checked against which, the options, and the exit status."""

import unittest

from harness import (
    LLVM,
    Case,
    function,
    invalid,
    logical_or,
    plain_or,
    undef_only,
    unsupported,
    vacuous,
    valid,
    verdicts,
)


class Pairing(Case):
    def setUp(self):
        super().setUp()
        self.before = (
            plain_or("good") + logical_or("bad") + plain_or("same") + plain_or("gone")
        )
        self.after = (
            plain_or("new") + plain_or("same") + plain_or("bad") + logical_or("good")
        )
        self.expected = {"good": "valid", "bad": "invalid", "same": "valid"}
        self.write("before.ll", self.before)
        self.write("after.ll", self.after)

    def test_modules_pair_by_name_in_the_order_of_the_source(self):
        report = self.report(1, "before.ll", "after.ll")
        self.assertEqual(list(verdicts(report).items()), list(self.expected.items()))
        self.assertEqual([result["line"] for result in report["results"]], [1, 5, 9])
        self.assertEqual(report["results"][1]["at"], {"file": "after.ll", "line": 10})
        self.assertEqual(report["results"][2]["method"], "identical")
        counts = {
            "valid": 2,
            "invalid": 1,
            "bounded": 0,
            "unknown": 0,
            "unsupported": 0,
            "error": 0,
        }
        self.assertEqual(report["summary"], counts)

    def test_a_source_that_is_always_undefined_is_reported_and_passes(self):
        after = self.write("after.ll", function("f", "i8(i8 %x)", "ret i8 0"))
        for divisor, is_vacuous in ("0", True), ("%x", False):
            body = f"%r = urem i8 %x, {divisor}", "ret i8 %r"
            before = self.write("before.ll", function("f", "i8(i8 %x)", *body))
            self.selcheck(0, before, after, "--format=json", "--output=report.json")
            self.assertEqual(self.result(0, before, after)["vacuous"], is_vacuous)
            text = self.selcheck(0, "merge", "report.json").stdout
            self.assertEqual("undefined on every input" in text, is_vacuous)
            self.assertNotIn("accepted", text)

    def test_so_is_one_that_is_undefined_ahead_of_its_loop(self):
        body = ["store i8 0, ptr null", "br label %loop", "loop:"]
        body += ["br i1 %c, label %loop, label %end", "end:", "ret void"]
        before = self.write("before.ll", function("f", "void(i1 %c)", *body))
        after = self.write("after.ll", function("f", "void(i1 %c)", "unreachable"))
        self.assertTrue(self.result(0, before, after)["vacuous"])

    def test_so_is_one_that_alignment_proves(self):
        """A run on which the source is defined spares the search, unless the source has chosen."""
        for mask, is_vacuous in ("0", True), ("undef", True), ("1", False):
            body = [f"%d = and i8 1, {mask}", "%r = udiv i8 %x, %d", "store i8 %r, ptr %p"]
            before = self.write("before.ll", function("f", "void(i8 %x, ptr %p)", *body, "ret void"))
            body = ["%dead = add i8 %x, 1", *body, "ret void"]
            after = self.write("after.ll", function("f", "void(i8 %x, ptr %p)", *body))
            result = self.result(0, before, after)
            self.assertEqual((result["method"], result["vacuous"]), ("align", is_vacuous), mask)

    def test_functions_on_one_side_are_listed(self):
        said = self.selcheck(1, "before.ll", "after.ll").stderr
        self.assertIn("before.ll:13: note: @gone is only in the source", said)
        self.assertIn("after.ll:1: note: @new is only in the target", said)

    def test_pipes_and_bitcode(self):
        self.execute(0, LLVM / "llvm-as", "after.ll")
        self.assertEqual(
            verdicts(self.report(1, "-", "after.bc", input=self.before)), self.expected
        )
        line = "selcheck <(cat before.ll) <(cat after.bc) --jobs=3"
        self.assertIn("2 valid, 1 invalid", self.execute(1, "bash", "-c", line).stdout)

    def test_directories_pair_by_relative_path(self):
        for name in ["b.ll", "a dir/é.ll"]:
            self.write(f"old/{name}", plain_or("f"))
            self.write(f"new/{name}", logical_or("f"))
        self.write("old/gone.ll", plain_or("f"))
        self.write("new/added.ll", plain_or("f"))
        report = self.report(0, "old", "new/")
        self.assertEqual(
            [r["file"] for r in report["results"]], ["old/a dir/é.ll", "old/b.ll"]
        )
        self.assertEqual(
            [n["file"] for n in report["notes"]], ["old/gone.ll", "new/added.ll"]
        )

    def test_a_file_that_cannot_be_read_costs_no_other(self):
        self.write("proofs/a.ll", "define i1 @src() {\n  ret i8 0\n}\n")
        self.write("proofs/b.ll", valid())
        self.assertEqual(verdicts(self.report(2, "proofs")), {"src": "valid"})
        said = self.selcheck(2, "proofs").stderr.splitlines()
        self.assertRegex(said[0], r"^proofs/a.ll:2:7: error: ")
        self.assertEqual(said[1:3], ["    ret i8 0", "        ^"])

    def test_func_chooses(self):
        report = self.report(
            0, "before.ll", "after.ll", "--func=good", "--func", "@same"
        )
        self.assertEqual(list(verdicts(report)), ["good", "same"])
        self.assertEqual(report["notes"], [])

    def test_checking_nothing_is_no_pass(self):
        self.refused(
            "--func=typo matches no",
            "before.ll",
            "after.ll",
            "--func=good",
            "--func=typo",
        )
        self.refused("there is no @src", "before.ll")
        self.refused("there is no @src", "-", input="")
        self.refused(
            "in both modules", "before.ll", self.write("other.ll", plain_or("other"))
        )
        self.refused(
            "@src_a has no @tgt_a", self.write("half.ll", valid() + plain_or("src_a"))
        )
        self.refused("nothing to check", "tests", self.write("empty.ll", ""))
        self.write("nothing/README", "")
        self.refused("no file to check", "nothing")
        self.refused("missing.ll: error: No such file", "before.ll", "missing.ll")
        self.refused("not a directory", "before.ll", "nothing")
        self.refused("only one side", "-", "-")

    def test_a_file_past_the_limit_is_refused_unread(self):
        with open(self.directory / "huge.ll", "wb") as huge:
            huge.truncate(300 << 20)
        self.refused("larger than the limit", "huge.ll")


class Status(Case):
    def test_the_first_row_that_applies(self):
        half = plain_or("src_half")
        for status, text in [
            (0, valid()),
            (3, valid() + unsupported("_u")),
            (3, vacuous()),
            (2, unsupported() + half),
            (1, unsupported("_u") + half + invalid()),
        ]:
            self.report(status, "-", input=text)

    def test_allow_passes_and_still_reports(self):
        for word, status, text, member, value in [
            ("unsupported", 3, unsupported(), "verdict", "unsupported"),
            ("vacuous", 3, vacuous(), "vacuous", True),
            ("undef-only", 1, undef_only(), "undef_only", True),
        ]:
            self.report(status, "-", "--allow=bounded,unknown", input=text)
            self.assertEqual(
                self.result(0, "-", f"--allow=bounded,{word}", input=text)[member],
                value,
            )
        self.report(1, "-", "--allow=undef-only,preexisting", input=invalid())

    def test_usage_errors(self):
        proof = self.write("proof.ll", valid())
        for message, *arguments in [
            ("no input",),
            ("--frobnicate is not an option", proof, "--frobnicate"),
            ("--timeout needs a value", proof, "--timeout"),
            ("--timeout takes a number above 0", proof, "--timeout=nan"),
            ("--timeout takes", proof, "--timeout=2s"),
            ("--jobs takes", proof, "--jobs=-1"),
            ("--shard takes", proof, "--shard=0/2"),
            ("--shard takes", proof, "--shard=3/2"),
            ("one of text, json", proof, "--format=xml"),
            ("one of bounded", proof, "--allow=unknown,invalid"),
            ("--base does not apply", proof, "--base=HEAD"),
            ("needs --passes", "opt", proof),
            ("needs --base", "gate"),
            ("give one file", proof, proof, proof),
        ]:
            self.refused(message, *arguments)


class Spellings(Case):
    def test_inputs_without_undef_or_poison(self):
        self.report(0, "-", "-disable-undef-input", input=undef_only())
        self.report(1, "-", "-disable-undef-input=false", input=undef_only())
        self.report(1, "-", "--disable-undef-input", input=invalid())
        self.report(
            0, "-", "--disable-poison-input", "-smt-to", "5000", input=invalid()
        )

    def test_named_functions(self):
        self.write("two.ll", plain_or("a") + logical_or("b"))
        self.report(
            0, "two.ll", "-src-fn=a", "-tgt-fn=b", "-src-unroll=2", "--tgt-unroll=0"
        )
        self.report(1, "two.ll", "two.ll", "--src-fn", "b", "--tgt-fn", "a")
        self.refused("no function @tgt", "two.ll", "--src-fn=a")

    def test_bidirectional(self):
        result = self.result(1, "-", "--bidirectional", input=valid())
        self.assertTrue(result["reversed"])
        self.assertEqual(result["at"]["line"], 2)
        self.report(0, "-", "--bidirectional", input=plain_or("src") + plain_or("tgt"))

    def test_z3_alone(self):
        text = valid("_a") + invalid("_b")
        report = self.report(1, "-", "--solver=z3", input=text)
        self.assertEqual(verdicts(report), {"src_a": "valid", "src_b": "invalid"})
        self.assertEqual(report["results"][1]["method"], "z3")


class Scalable(Case):
    VECTOR = "<vscale x 2 x i8>"

    def test_a_lanewise_rewrite_holds_at_every_vscale(self):
        signature, end = f"{self.VECTOR}({self.VECTOR} %x)", f"ret {self.VECTOR} %r"
        source = function(
            "src", signature, f"%r = mul {self.VECTOR} %x, splat (i8 4)", end
        )
        for status, flags in [(0, ""), (1, "nuw")]:
            target = function(
                "tgt",
                signature,
                f"%r = shl {flags} {self.VECTOR} %x, splat (i8 2)",
                end,
            )
            self.report(status, "-", input=source + target)

    def below(self, limit, attributes=""):
        signature = f"i1() {attributes}"
        count = [
            "%n = call i32 @llvm.vscale.i32()",
            f"%r = icmp ult i32 %n, {limit}",
            "ret i1 %r",
        ]
        return function("src", signature, *count) + function(
            "tgt", signature, "ret i1 true"
        )

    def test_otherwise_it_is_bounded(self):
        self.assertEqual(self.result(3, "-", input=self.below(5))["verdict"], "bounded")
        self.assertIn("at vscale 4", self.result(1, "-", input=self.below(4))["reason"])

    def test_a_range_is_exhausted(self):
        self.report(0, "-", input=self.below(17, "vscale_range(2,16)"))
        result = self.result(1, "-", input=self.below(16, "vscale_range(2,16)"))
        self.assertIn("at vscale 16", result["reason"])
        self.report(3, "-", input=self.below(17, "vscale_range(1,32)"))


class Weights(Case):
    def swapped(self, weights):
        signature = "i8(i1 %c, i8 %x, i8 %y)"
        source = [
            "%n = xor i1 %c, true",
            "%r = select i1 %n, i8 %x, i8 %y, !prof !0",
            "ret i8 %r",
        ]
        return (
            function("src", signature, *source)
            + function(
                "tgt",
                signature,
                f"%r = select i1 %c, i8 %y, i8 %x{weights}",
                "ret i8 %r",
            )
            + '!0 = !{!"branch_weights", i32 9, i32 1}\n!1 = !{!"branch_weights", i32 1, i32 9}\n'
        )

    def test_modes(self):
        for found, weights in [
            ("kept", ", !prof !1"),
            ("wrong", ", !prof !0"),
            ("dropped", ""),
        ]:
            text = self.swapped(weights)
            self.assertEqual(self.result(0, "-", input=text)["profile"], found)
            self.assertEqual(
                self.result(0, "-", "--profile=off", input=text)["profile"], "none"
            )
            self.report(int(found != "kept"), "-", "--profile=error", input=text)
        printed = self.selcheck(0, "-", input=self.swapped(", !prof !0")).stdout
        self.assertIn("<stdin>:7: wrong weights: @src -> @tgt: ", printed)


if __name__ == "__main__":
    unittest.main()
