"""A small patch in a large repository."""

import subprocess
import time
from argparse import Namespace

from .measure import Bench, expect_valid, median_run

FILES, FUNCTIONS, PATCHED_FILES, RUNS = 2000, 50, 20, 11


def function(number: int, folded: bool) -> str:
    """A select between two sums, which the patch turns into a sum of a select."""
    before = ["%a = add i32 %x, {0}", "%b = add i32 %y, {0}", "%r = select i1 %c, i32 %a, i32 %b"]
    after = ["%s = select i1 %c, i32 %x, i32 %y", "%r = add i32 %s, {0}"] if folded else before
    lines = ["define i32 @f{0}(i1 %c, i32 %x, i32 %y) {{", "; CHECK-LABEL: @f{0}("]
    lines += [f"; CHECK-NEXT:    {line}" for line in [*after, "ret i32 %r"]]
    lines += [f"  {line}" for line in [*before, "ret i32 %r"]]
    return "\n".join([*lines, "}}", ""]).format(number)


def test_file(folded: int) -> str:
    run = "; RUN: opt < %s -passes=instcombine -S | FileCheck %s\n"
    return "\n".join([run, *(function(n, n == folded) for n in range(1, FUNCTIONS + 1))])


def small_patch(bench: Bench, _: Namespace) -> None:
    """the gate, on a patch of 20 functions in a repository of 2,000 tests"""
    text = test_file(0)
    for n in range(FILES):
        bench.write(f"test{n}.ll", f"; Test {n}\n{text}")
    # Git reads again every file that is as new as its index, which a checkout's are not.
    time.sleep(1)
    git = ["git", "-c", "user.name=bench", "-c", "user.email=bench@example.invalid"]
    for step in (["init", "-q"], ["add", "."], ["commit", "-qm", "Add tests"]):
        subprocess.run(git + step, cwd=bench.scratch, check=True)
    for n in range(PATCHED_FILES):
        bench.write(f"test{n * FILES // PATCHED_FILES}.ll", test_file(n + 1))
    runs = (expect_valid(bench.check("gate", "--base=HEAD"), PATCHED_FILES) for _ in range(RUNS))
    milliseconds = median_run(runs).seconds * 1000
    print(
        f"{PATCHED_FILES} of {FILES * FUNCTIONS} functions in {FILES} files: {milliseconds:.0f} ms"
    )
