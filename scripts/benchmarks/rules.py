"""The rule database, with and without the cache."""

from argparse import Namespace

from .measure import ROOT, Bench, expect_valid, median_run


def cold_and_warm(bench: Bench, _: Namespace) -> None:
    """corpus/rules, with an empty cache and then with a full one"""
    arguments = ["rules", str(ROOT / "corpus/rules"), "--cache=cache"]
    cold = expect_valid(bench.check(*arguments))
    count = cold.report()["summary"]["valid"]
    warm = median_run(expect_valid(bench.check(*arguments), count) for _ in range(5))
    print(f"{count} rules: {cold.seconds:.1f} s cold, {warm.seconds * 1000:.0f} ms warm")
