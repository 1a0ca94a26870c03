#!/usr/bin/env python3
"""Checks each pair in the folders of this directory, with the shortcuts and with Z3 alone.

A comment above each source gives what to expect: the verdict, and then any of `undef-only`,
`vacuous`, `method=NAME`, `assumes=NAME` and a "part of the reason".

Alignment is a shortcut that proves more than Z3 alone. `method=align` asks no more of Z3 than that
it finds no fault, and `aligned` says that the rest is Z3's answer and that alignment has a proof.
Likewise `method=run` asks no more of Z3 than that it finds no proof, and `unproved` no more of either.
`unrefuted` asks that neither finds a fault.
"""

import json
import os
import re
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path

CASES = sorted(Path(__file__).parent.glob("*/*.ll"))
ALIGNING_SECONDS = {"unrolled.ll": 20, "ends.ll": 1, "hoisted.ll": 1, "progress.ll": 2}


def expectations(path):
    expected, words = {}, None
    for line in path.read_text().splitlines():
        if line.startswith("; expect:"):
            words = shlex.split(line.removeprefix("; expect:"))
        elif source := re.match(r"define .*?@(src[\w.]*)\(", line):
            expected[source[1]] = words
    return expected


def result_of(*modules):
    with tempfile.TemporaryDirectory() as scratch:
        files = [Path(scratch, f"{index}.ll") for index in range(len(modules))]
        for index, text in enumerate(modules):
            files[index].write_text(text)
        command = [os.environ["SELCHECK"], *files, "--format=json"]
        run = subprocess.run(command, capture_output=True, text=True, check=False)
        return json.loads(run.stdout)["results"][0]


class Cases(unittest.TestCase):
    def check_result(self, result, verdict, *details):
        self.assertEqual(result["verdict"], verdict, result["reason"])
        self.assertEqual(result["undef_only"], "undef-only" in details)
        self.assertEqual(result["vacuous"], "vacuous" in details)
        for detail in set(details) - {"undef-only", "vacuous"}:
            if detail.startswith("method="):
                self.assertEqual(result["method"], detail.removeprefix("method="))
            elif detail.startswith("assumes="):
                self.assertIn(detail.removeprefix("assumes="), result.get("assumes", []))
            else:
                self.assertIn(detail, result["reason"])

    def check_pair(self, result, words, is_z3_alone):
        if words == ["unproved"]:
            self.assertNotIn(result["verdict"], ("valid", "error"))
        elif words == ["unrefuted"] or (is_z3_alone and "method=align" in words):
            self.assertNotIn(result["verdict"], ("invalid", "error"))
        elif is_z3_alone and "method=run" in words:
            self.assertNotIn(result["verdict"], ("valid", "error"))
        elif not is_z3_alone and "aligned" in words:
            self.check_result(result, "valid", "method=align")
        else:
            # Alignment goes first, so only the run without it is sure to reach induction.
            spared = {"aligned"} | ({"method=induction"} if result["method"] == "align" else set())
            self.check_result(result, *(word for word in words if word not in spared))

    def check_all(self, solver, paths):
        self.assertTrue(paths)
        for path in paths:
            # Z3 alone need not decide these, and mostly cannot.
            is_hard = path.parent.name == "align" or path.name == "cuts.ll"
            is_brief = solver == "--solver=z3" and is_hard
            # Alignment is quick, and some of its twins use up whatever time is left.
            aligning = ALIGNING_SECONDS.get(path.name, 8)
            seconds = 0.2 if is_brief else aligning if path.parent.name == "align" else 120
            timeout = f"--timeout={seconds}"
            command = [os.environ["SELCHECK"], path, "--format=json", timeout, solver]
            # Their twins only ask that alignment finds no proof.
            command += ["--unroll=2"] if path.parent.name == "align" else []
            run = subprocess.run(command, capture_output=True, text=True, check=False)
            results = {result["name"]: result for result in json.loads(run.stdout)["results"]}
            expected = expectations(path)
            self.assertEqual(results.keys(), expected.keys(), run.stderr)
            for name, words in expected.items():
                with self.subTest(file=path.name, pair=name):
                    wanted = ["unrefuted"] if is_brief and words == ["valid"] else words
                    self.check_pair(results[name], wanted, solver == "--solver=z3")

    def test_with_shortcuts(self):
        self.check_all("--solver=auto", CASES)

    def test_with_z3_alone(self):
        # A sanitizer sees nothing inside Z3, and its allocator makes that very slow.
        is_sanitized = "-fsanitize" in os.environ.get("COMPILER", "")
        self.check_all("--solver=z3", CASES[::5] if is_sanitized else CASES)

    def test_a_constant_with_other_contents(self):
        def verdict(first, second, body):
            rest = "declare i8 @g(ptr)\ndefine i8 @f(i64 noundef %i) {\n" + body
            before, after = (f"@k = constant {value}\n{rest}" for value in (first, second))
            return result_of(before + "\nret i8 %r\n}", after + "\nret i8 %r\n}")["verdict"]

        self.assertEqual(verdict("i8 1", "i8 2", "%r = load i8, ptr @k"), "invalid")
        self.assertEqual(verdict("i8 1", "i8 2", "%r = call i8 @g(ptr @k)"), "unsupported")
        self.assertEqual(verdict("i8 1", "i8 1", "%r = call i8 @g(ptr @k)"), "valid")
        tables = [f'[5000 x i8] c"{"a" * 4321}{odd}{"a" * 678}"' for odd in "bc"]
        load = "\n%r = load i8, ptr %p"
        indexed = "%p = getelementptr i8, ptr @k, i64 %i"
        self.assertNotEqual(verdict(*tables, indexed + load), "valid")
        cast = "%a = add i64 %i, ptrtoint (ptr @k to i64)\n%p = inttoptr i64 %a to ptr"
        self.assertNotEqual(verdict("i8 1", "i8 2", cast + load), "valid")

    def test_lanes_that_a_bitcast_regroups(self):
        """The pair is large, so that nothing but alignment gives a proof."""

        def result(order, *bodies):
            rest = "".join(f"call void @g(i8 {i})\n" for i in range(60)) + "ret i16 %r\n}\ndeclare void @g(i8)"
            head = f'target datalayout = "{order}"\ndefine i16 @f(<2 x i32> noundef %v, i16 noundef %b) {{\n'
            return result_of(*(f"{head}{body}\n{rest}" for body in bodies))

        low_half = "%w = extractelement <2 x i32> %v, i32 1\n%r = trunc i32 %w to i16"
        narrowed = "%w = bitcast <2 x i32> %v to <4 x i16>\n%r = extractelement <4 x i16> %w, i32 {}"
        widened = "%t = insertelement <2 x i16> {}, i16 %b, i32 {}\n%w = bitcast <2 x i16> %t to i32\n"
        widened += "%r = trunc i32 %w to i16"
        for order, low in [("e", 0), ("E", 1)]:
            for lane in range(2):
                for pair in [
                    (narrowed.format(2 + lane), low_half),
                    ("%r = add i16 %b, 0", widened.format("zeroinitializer", lane)),
                ]:
                    found = result(order, *pair)
                    self.assertEqual(found["verdict"] == "valid", lane == low, pair)
                    self.assertEqual(found["method"] == "align", lane == low, pair)
            spoilt = result(order, "%r = add i16 %b, 0", widened.format("poison", low))
            self.assertEqual(spoilt["verdict"], "invalid")

    def test_a_store_that_passes_a_call_which_may_set_errno(self):
        """The pair is large, so that nothing but alignment gives a proof."""

        def result(word):
            store, call = f"store {word} 0, ptr %p\n", "%r = call double @h(double %x)\n"
            head = "define void @f(ptr %p, double %x) {\n"
            rest = "".join(f"call void @g(i8 {i})\n" for i in range(60)) + "ret void\n}\n"
            rest += "declare void @g(i8)\n"
            rest += "declare double @h(double) nounwind willreturn nofree nosync memory(errnomem: write)"
            return result_of(head + store + call + rest, head + call + store + rest)

        self.check_result(result("i64"), "valid", "method=align", "assumes=errno-is-an-object")
        self.assertNotEqual(result("i32")["verdict"], "valid")

    def test_a_long_run_of_loads(self):
        """It is longer than a load looks back for its partner."""

        def chase(step, odd=None):
            lines = ["define i32 @f(ptr %p0, i32 %x) {", f"%v0 = {step}"]
            for i in range(700):
                lines += [f"%a{i} = getelementptr i8, ptr %p{i}, i64 {16 if i == odd else 8}"]
                lines += [f"%p{i + 1} = load ptr, ptr %p{i}", f"%l{i} = load i32, ptr %a{i}"]
                lines += [f"%v{i + 1} = add i32 %v{i}, %l{i}"]
            return "\n".join([*lines, "ret i32 %v700", "}"])

        source = chase("mul i32 %x, 2")
        self.check_result(result_of(source, chase("shl i32 %x, 1")), "valid", "method=align")
        self.check_result(result_of(source, chase("shl i32 %x, 1", 600)), "invalid")

    def test_joins_that_later_branches_settle(self):
        def ladder(step, odd=None):
            lines = ["define i32 @f(ptr %p, i32 %x, i32 noundef %y) {", f"%v0 = {step}"]
            for i in range(40):
                lines += [f"%c{i} = icmp ult i32 %y, {i + 2}", f"br i1 %c{i}, label %a{i}, label %b{i}"]
                lines += [f"a{i}:", f"store i32 %v{i}, ptr %p", f"br label %j{i}"]
                lines += [f"b{i}:", f"%w{i} = add i32 %v{i}, {i + (i == odd)}", f"br label %j{i}"]
                lines += [f"j{i}:", f"%v{i + 1} = phi i32 [%v{i}, %a{i}], [%w{i}, %b{i}]"]
            return "\n".join([*lines, "ret i32 %v40", "}"])

        source = ladder("mul i32 %x, 2")
        self.check_result(result_of(source, ladder("shl i32 %x, 1")), "valid", "method=align")
        self.check_result(result_of(source, ladder("shl i32 %x, 1", 30)), "invalid")

    def test_a_parallel_loop_around_64_others(self):
        def nest(name, tag):
            lines = [f"define void @{name}() {{", "br label %outer", "outer:"]
            lines += ["%last = phi i1 [false, %0], [true, %latch0]", "br label %head0"]
            for i in range(64):
                lines += [f"head{i}:", f"br label %head{i + 1}"]
                lines += [f"latch{i + 1}:", f"br i1 false, label %head{i}, label %latch{i}"]
            lines += ["head64:", "call void @g(), !llvm.access.group !0", "br label %latch64"]
            lines += ["latch0:", f"br i1 %last, label %end, label %outer{tag}"]
            return "\n".join([*lines, "end:", "ret void", "}\n"])

        rest = "declare void @g()\n!0 = distinct !{}\n!1 = distinct !{!1, !2}\n"
        rest += '!2 = !{!"llvm.loop.parallel_accesses", !0}\n'
        result = result_of(nest("src", "") + nest("tgt", ", !llvm.loop !1") + rest)
        self.assertEqual(result["verdict"], "unknown", result["reason"])

    def test_a_vectorized_loop_in_a_large_function(self):
        def fills(name, vector_loop=""):
            calls = "".join(f"call void @use(i64 {i})\n" for i in range(60))
            start = "%start, %rest" if vector_loop else "0, %entry"
            return f"""
                define void @{name}(ptr noundef %p, i64 noundef range(i64 1, 1000) %n) {{
                entry:
                  {calls}{vector_loop}br label %loop
                loop:
                  %i = phi i64 [{start}], [%next, %loop]
                  %at = getelementptr i8, ptr %p, i64 %i
                  store i8 7, ptr %at
                  %next = add i64 %i, 1
                  %done = icmp eq i64 %next, %n
                  br i1 %done, label %end, label %loop
                end:
                  ret void
                }}"""

        def check(last_lane):
            vector_loop = f"""
                  %is_short = icmp ult i64 %n, 2
                  %whole = and i64 %n, -2
                  br i1 %is_short, label %rest, label %before
                before:
                  br label %wide
                wide:
                  %j = phi i64 [0, %before], [%j.next, %wide]
                  %to = getelementptr i8, ptr %p, i64 %j
                  store <2 x i8> <i8 7, i8 {last_lane}>, ptr %to, align 1
                  %j.next = add i64 %j, 2
                  %is_last = icmp eq i64 %j.next, %whole
                  br i1 %is_last, label %middle, label %wide
                middle:
                  %is_all = icmp eq i64 %whole, %n
                  br i1 %is_all, label %end, label %rest
                rest:
                  %start = phi i64 [0, %entry], [%whole, %middle]
            """
            return result_of("declare void @use(i64)" + fills("src") + fills("tgt", vector_loop))

        self.check_result(check(7), "valid", "method=align")
        self.check_result(check(8), "invalid")

    def test_a_reduction_of_lanes_in_a_large_function(self):
        def total(name, vector_loop=""):
            calls = "".join(f"call void @use(i64 {i})\n" for i in range(60))
            starts = ("%whole, %rest", "%part, %rest") if vector_loop else ("0, %entry", "3, %entry")
            return f"""
                define i8 @{name}(i64 noundef range(i64 3, 1000) %n) {{
                entry:
                  {calls}{vector_loop}br label %loop
                loop:
                  %i = phi i64 [{starts[0]}], [%next, %loop]
                  %sum = phi i8 [{starts[1]}], [%more, %loop]
                  %low = trunc i64 %i to i8
                  %more = add i8 %sum, %low
                  %next = add nuw i64 %i, 1
                  %done = icmp eq i64 %next, %n
                  br i1 %done, label %end, label %loop
                end:
                  ret i8 %more
                }}"""

        def check(second_counter, reduction):
            vector_loop = f"""
                  %less = add i64 %n, -1
                  %whole = and i64 %less, -2
                  br label %wide
                wide:
                  %j = phi i64 [0, %entry], [%j.next, %wide]
                  %counters = phi <2 x i8> [<i8 0, i8 {second_counter}>, %entry], [%later, %wide]
                  %sums = phi <2 x i8> [<i8 3, i8 0>, %entry], [%added, %wide]
                  %added = add <2 x i8> %sums, %counters
                  %later = add <2 x i8> %counters, splat (i8 2)
                  %j.next = add nuw i64 %j, 2
                  %is_last = icmp eq i64 %j.next, %whole
                  br i1 %is_last, label %rest, label %wide
                rest:
                  %part = call i8 @llvm.vector.reduce.{reduction}.v2i8(<2 x i8> %added)
            """
            return result_of("declare void @use(i64)" + total("src") + total("tgt", vector_loop))

        self.check_result(check(1, "add"), "valid", "method=align")
        self.check_result(check(2, "add"), "invalid")
        self.check_result(check(1, "xor"), "invalid")

    def test_a_run_spares_a_large_proof_only_a_true_answer_on_vacuity(self):
        def check(ending):
            calls = "".join(f"call void @use(i8 %s, i8 {i})\n" for i in range(120))
            head, tail = "(i8 noundef %x, ptr %p) {\n", f"\n{calls}{ending}\n}}\n"
            return result_of(
                "declare void @use(i8, i8) nounwind willreturn\n"
                f"define i8 @src{head}%s = mul i8 %x, 2{tail}"
                f"define i8 @tgt{head}%s = shl i8 %x, 1{tail}"
            )

        poison = "the source is poison on every input"
        defined = check("%r = load i8, ptr %p\nret i8 %r")
        self.check_result(defined, "valid", "method=align")
        self.assertNotIn(poison, json.dumps(defined))
        self.check_result(check("%r = load i8, ptr null\nret i8 %r"), "valid", "vacuous")
        self.assertIn(poison, json.dumps(check("%r = shl i8 %x, 8\nret i8 %r")))

    def test_address_spaces_that_are_64_apart(self):
        head = "(ptr noundef %p, ptr addrspace(64) noundef %q) {\n"
        stores = ["store i8 1, ptr %p\n", "store i8 1, ptr addrspace(64) %q\n"]
        source = f"define void @src{head}{stores[0]}{stores[1]}ret void\n}}\n"
        target = f"define void @tgt{head}{stores[1]}{stores[0]}ret void\n}}\n"
        self.assertIn("one-address-in-all-spaces", result_of(source + target).get("assumes", []))

    def test_rewritten_floats_stand_for_undef_only_if_each_is_used_once(self):
        def divides(name, *operations):
            lines = [f"%{result} = {code} reassoc arcp half {of}" for result, code, of in operations]
            head = f"define half @{name}(half %x, half %y, half %z) {{"
            return "\n".join([head, *lines, "ret half %r", "}\n"])

        source = divides("src", ("d", "fdiv", "%x, %y"), ("r", "fdiv", "%d, %z"))
        once = divides("tgt", ("m", "fmul", "%y, %z"), ("r", "fdiv", "%x, %m"))
        self.assertEqual(result_of(source + once)["verdict"], "valid")
        source = divides("src", ("s", "fadd", "%x, %y"), ("r", "fdiv", "%s, %z"))
        twice = divides(
            "tgt", ("a", "fdiv", "%x, %z"), ("b", "fdiv", "%y, %z"), ("r", "fadd", "%a, %b")
        )
        self.assertNotEqual(result_of(source + twice)["verdict"], "valid")

    def test_a_pointer_that_is_stored_back(self):
        def pair(kind):
            load = f"(ptr %p) {{\n%v = load {kind}, ptr %p\n"
            source = f"define void @src{load}store {kind} %v, ptr %p\nret void\n}}\n"
            return result_of(f"{source}define void @tgt{load}ret void\n}}\n")

        self.assertEqual(pair("ptr")["verdict"], "valid")
        self.assertEqual(pair("ptr")["assumes"], ["pointer-bytes-agree"])
        self.assertNotIn("assumes", pair("i64"))

    def test_a_load_that_is_speculated_beside_noalias(self):
        head = "(ptr noalias %p, ptr dereferenceable(1) %q) {\nstore i8 1, ptr %p\n"
        source = f"define void @src{head}ret void\n}}\n"
        target = f"define void @tgt{head}%v = load i8, ptr %q\nret void\n}}\n"
        self.assertIn("speculated-load-beside-noalias", result_of(source + target)["assumes"])

    def test_the_readme_examples(self):
        examples = Path(__file__).resolve().parents[2] / "corpus" / "examples"
        for files, status in (["before.ll", "after.ll"], 0), (["logical-or.ll"], 1):
            command = [os.environ["SELCHECK"], *(examples / name for name in files)]
            run = subprocess.run(command, capture_output=True, text=True, check=False)
            self.assertEqual(run.returncode, status, run.stdout)


if __name__ == "__main__":
    unittest.main()
