"""The cost of a process."""

from argparse import Namespace

from .measure import Bench, expect_valid, measure, median_run, one_core

PAIR = """
define i8 @src(i1 %c, i8 %x) {
  %r = select i1 %c, i8 %x, i8 %x
  ret i8 %r
}
define i8 @tgt(i1 %c, i8 %x) {
  ret i8 %x
}
"""


def trivial_pair(bench: Bench, options: Namespace) -> None:
    """the whole process, on one trivial pair"""
    pair = bench.write("pair.ll", PAIR)
    with one_core():
        ours = median_run(expect_valid(bench.check(pair), 1) for _ in range(301)).seconds
        print(f"selcheck: {ours * 1000:.1f} ms")
        if options.alive_tv:
            peer = median_run(measure([options.alive_tv, pair]) for _ in range(31)).seconds
            print(f"alive-tv: {peer * 1000:.1f} ms, {peer / ours:.0f} times as long")
