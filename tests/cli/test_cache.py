#!/usr/bin/env python3
"""The cache: what its key holds, and how it stores that."""

import os
import unittest

from harness import Case, function, invalid, timeless, undef_only, valid


def text(last, name="text"):
    return f'@{name} = constant [5001 x i8] c"{"a" * 5000}{last}"\n'


def reader(name):
    """A test whose fold is right if @text ends in z."""
    return (
        f"define i8 @{name}() {{\n; CHECK-LABEL: @{name}(\n; CHECK-NEXT: ret i8 122\n"
        "  %c = load i8, ptr getelementptr (i8, ptr @text, i64 5000)\n  ret i8 %c\n}\n"
    )


def indirect_reader(suffix):
    """The same as a proof, through a small global of its own."""
    return (
        f"@at{suffix} = constant ptr getelementptr (i8, ptr @text, i64 5000)\n"
        + function(
            f"src{suffix}",
            "i8()",
            f"%p = load ptr, ptr @at{suffix}",
            "%c = load i8, ptr %p",
            "ret i8 %c",
        )
        + function(f"tgt{suffix}", "i8()", "ret i8 122")
    )


class Cache(Case):
    def cached(self, status, *arguments):
        results = self.report(status, *arguments, "--cache=cache")["results"]
        return [result.get("cached", False) for result in results]

    def test_a_proof_is_reused_at_its_new_place(self):
        proofs = self.write("a.ll", valid("_a") + invalid("_b"))
        self.assertEqual(self.cached(1, proofs), [False, False])
        moved = self.write("b.ll", "; a comment\n" + self.read(proofs))
        self.assertEqual(self.cached(1, moved), [True, False])
        fresh, reused = (
            timeless(self.report(1, moved, *more)) for more in ([], ["--cache=cache"])
        )
        del reused["results"][0]["cached"]
        self.assertEqual(reused, fresh)

    def test_the_key_has_the_content_and_the_options(self):
        self.cached(0, self.write("a.ll", valid()))
        self.assertEqual(self.cached(1, "a.ll", "--bidirectional"), [False])
        self.assertEqual(self.cached(0, "a.ll", "--solver=z3"), [False])
        self.assertEqual(self.cached(1, self.write("a.ll", invalid())), [False])
        self.cached(0, self.write("a.ll", undef_only()), "--disable-undef-input")
        self.assertEqual(self.cached(1, "a.ll"), [False])

    def test_the_key_has_the_linkage_of_what_a_rewrite_names(self):
        text = function("one", "void()", "ret void") + function(
            "two", "void()", "ret void"
        )
        text += function(
            "src", "i1()", "%same = icmp ne ptr @one, @two", "ret i1 %same"
        )
        text += function("tgt", "i1()", "ret i1 true")
        self.cached(0, self.write("a.ll", text))
        self.cached(1, self.write("a.ll", text.replace("void @two", "weak void @two")))

    def test_the_key_has_the_flags_of_the_module(self):
        def proof(size):
            return (
                "@s = constant [2 x i32] [i32 u0x10001, i32 0]\ndeclare i64 @wcslen(ptr)\n"
                + function("src", "i64()", "%n = call i64 @wcslen(ptr @s)", "ret i64 %n")
                + function("tgt", "i64()", "ret i64 1")
                + f'!llvm.module.flags = !{{!0}}\n!0 = !{{i32 1, !"wchar_size", i32 {size}}}\n'
            )

        self.cached(0, self.write("a.ll", proof(4)))
        self.cached(1, self.write("a.ll", proof(2)))

    def test_the_key_has_a_cycle_of_calls_that_all_promise_to_return(self):
        def check(status, *callers):
            def module(promise):
                return "".join(
                    function(name, f"void(){promise}", *[f"call void @{other}()"] * (name in callers), "ret void")
                    for name, other in ["fg", "gf"]
                )

            self.cached(status, self.write("a.ll", module("")), self.write("b.ll", module(" willreturn")))

        check(0, "f")
        check(0, "g")
        check(3, "f", "g")

    def test_the_key_has_the_body_of_a_callback_that_is_inlined(self):
        def check(status, result):
            text = function("apply", "internal i8(ptr %f)", "%r = call i8 %f()", "ret i8 %r")
            text += function("callback", "internal i8()", f"ret i8 {result}")
            text += function("src", "i8()", "%r = call i8 @apply(ptr @callback)", "ret i8 %r")
            self.cached(status, self.write("a.ll", text + function("tgt", "i8()", "ret i8 1")))

        check(0, 1)
        check(3, 2)

    def test_a_warning_is_not_lost_to_a_proof_that_llvm_prints_alike(self):
        def proof(literal):
            source = function(
                "src", "i8(i8 %x)", f"%r = or i8 {literal}, 0", "ret i8 %r"
            )
            return source + function("tgt", "i8(i8 %x)", "ret i8 44")

        self.cached(0, self.write("a.ll", proof(44)))
        result = self.result(0, self.write("a.ll", proof(300)), "--cache=cache")
        self.assertIn("300", result["warnings"][0])

    def stored(self):
        return {path: path.read_text() for path in (self.directory / "cache").iterdir()}

    def test_a_large_global_is_stored_once_and_in_full(self):
        for command, make in [("tests", reader), ("rules", indirect_reader)]:
            functions = "".join(make(f"_{n}") for n in range(5))
            self.write("a.ll", text("z") + functions)
            self.assertEqual(self.cached(0, command, "a.ll"), [False] * 5)
            self.assertEqual(self.cached(0, command, "a.ll"), [True] * 5)
            self.assertEqual("".join(self.stored().values()).count("a" * 5000 + "z"), 1)
            self.write("a.ll", text("y") + functions)
            self.assertEqual(self.cached(1, command, "a.ll"), [False] * 5)

    def test_globals_with_one_hash_are_not_taken_for_each_other(self):
        self.cached(0, "tests", self.write("right.ll", text("z") + reader("f")))
        self.cached(1, "tests", self.write("wrong.ll", text("y") + reader("f")))
        right, wrong = (
            next(
                path for path, stored in self.stored().items() if f'a{last}"' in stored
            )
            for last in "zy"
        )
        # The file that the wrong one's hash leads to is now that of the right one.
        right.rename(wrong)
        self.assertEqual(self.cached(1, "tests", "wrong.ll"), [False])
        self.assertEqual(self.cached(0, "tests", "right.ll"), [False])
        self.assertEqual(self.cached(0, "tests", "right.ll"), [True])

    def test_a_damaged_entry_is_a_miss(self):
        self.cached(0, self.write("a.ll", valid()))
        (entry,) = (self.directory / "cache").iterdir()
        whole = entry.read_bytes()
        for damaged in [
            b"",
            whole[:-1],
            whole.replace(b'"vacuous":false', b'"vacuous":true'),
        ]:
            entry.write_bytes(damaged)
            self.assertEqual(self.cached(0, "a.ll"), [False])
            self.assertEqual(self.cached(0, "a.ll"), [True])

    def test_runs_share_a_cache(self):
        self.write("a.ll", "".join(valid(f"_{n}") for n in range(50)))
        line = "seq 4 | xargs -P4 -I{} selcheck a.ll --cache=cache --quiet"
        self.execute(0, "sh", "-c", line)
        self.assertEqual(self.cached(0, "a.ll"), [True] * 50)
        self.assertEqual(len(os.listdir(self.directory / "cache")), 50)


if __name__ == "__main__":
    unittest.main()
