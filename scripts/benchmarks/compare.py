"""selcheck and alive-tv on the same pairs."""

import math
import re
import subprocess
import sys
from argparse import Namespace
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from .measure import Bench, Run, one_core, print_table, sample
from .plot import cactus

DECIDED = ("valid", "invalid")


@dataclass
class Tally:
    name: str
    seconds: float = 0
    megabytes: float = 0
    pairs: list[tuple[str, float]] = field(default_factory=list)  # verdict and time

    def add(self, run: Run, pairs: list[tuple[str, float]]) -> None:
        """The first pair bears what is left of the process's time: start-up and parsing."""
        rest = run.seconds - sum(seconds for _, seconds in pairs)
        self.pairs += [(pairs[0][0], pairs[0][1] + rest), *pairs[1:]]
        self.seconds += run.seconds
        self.megabytes = max(self.megabytes, run.megabytes)

    def decided(self) -> list[float]:
        return sorted(seconds for verdict, seconds in self.pairs if verdict in DECIDED)

    def row(self) -> list[str]:
        times = sorted(seconds for _, seconds in self.pairs)
        decided = len(self.decided())
        return [
            self.name,
            f"{decided} ({decided / len(times):.1%})",
            f"{self.seconds:.2f} s",
            *(f"{times[math.ceil(share * len(times)) - 1] * 1000:.2f} ms" for share in (0.5, 0.99)),
            f"{self.megabytes:.0f} MB",
        ]


def optimized(bench: Bench, test: Path, options: Namespace) -> tuple[Path, Path] | None:
    """Both sides go through opt, so that old syntax is upgraded for both tools alike."""
    if test.name.endswith(".before.ll"):
        return test, test.with_name(test.name.removesuffix("before.ll") + "after.ll")
    run = re.search(r"RUN:.*-passes=(['\"]?)(\S+?)\1(\s|$)", test.read_text(errors="replace"))
    passes = options.passes or (run[2] if run else "instcombine")
    before, after = bench.scratch / "before.ll", bench.scratch / "after.ll"
    for output, pipeline in [(before, "verify"), (after, passes)]:
        command = [options.opt, "-S", f"-passes={pipeline}", test, "-o", output]
        if subprocess.run(command, capture_output=True, check=False).returncode:
            return None
    return before, after


def changed_functions(bench: Bench, pair: tuple[Path, Path], word: str) -> list[str]:
    lines = pair[0].read_text(errors="replace").split("\n")

    def body(line: int) -> str:
        return "\n".join(lines[line - 1 : lines.index("}", line - 1)])

    return [
        result["name"]
        for result in bench.check(*pair, "--timeout=0.001", "--profile=off").report()["results"]
        if result["method"] != "identical"
        and (not word or re.search(rf"\b{re.escape(word)}\b", body(result["line"])))
    ]


def peer_pairs(run: Run, names: list[str]) -> list[tuple[str, float]]:
    """alive-tv gives no times, so a pair's is that from the last verdict to its own."""
    found: dict[str, tuple[str, float]] = {}
    name, last = "", 0.0
    for moment, line in run.lines:
        if header := re.match(r"define .*?@(.*?)\(", line):
            name = header[1]
        elif name and re.match("Transformation |ERROR: ", line):
            verdict = "valid" if "correct" in line else "invalid" if "n't verify" in line else ""
            found[name] = verdict, moment - last
            name, last = "", moment
    return [found.get(name, ("", 0.0)) for name in names]


def side_by_side(bench: Bench, options: Namespace) -> None:
    """selcheck beside alive-tv, on what opt makes of a directory of LLVM tests"""
    ours, peer, methods = Tally("selcheck"), Tally("alive-tv"), Counter[str]()
    files = options.directory.resolve().rglob("*.ll")
    tests = [path for path in files if not path.name.endswith(".after.ll")]
    skipped = 0
    for test in sample(tests, options.sample):
        pair = optimized(bench, test, options)
        skipped += not pair
        names = changed_functions(bench, pair, options.containing) if pair else []
        if not pair or not names:
            continue
        operands: list[str | Path] = [*pair, *(f"--func={name}" for name in names)]
        with one_core():
            timeout = f"--timeout={options.timeout}"
            run = bench.with_memory([bench.selcheck, *operands, timeout, "--format=json"])
            results = run.report()["results"]
            ours.add(run, [(result["verdict"], result["seconds"]) for result in results])
            methods.update(result["method"] for result in results if result["verdict"] in DECIDED)
            if not options.alive_tv:
                continue
            limit = ["timeout", "--signal=KILL", str(10 + 6 * options.timeout * len(names))]
            flags = [f"--smt-to={options.timeout * 1000:.0f}", *options.peer_flag]
            run = bench.with_memory([*limit, options.alive_tv, *operands, *flags], each_line=True)
        theirs = peer_pairs(run, names)
        peer.add(run, theirs)
        for result, (verdict, _) in zip(results, theirs, strict=True):
            if {result["verdict"], verdict} == set(DECIDED):
                note = " (only through undef)" if result["undef_only"] else ""
                print(f"{test}: @{result['name']}: {result['verdict']}{note}; alive-tv: {verdict}")
    if not ours.pairs:
        sys.exit("bench: no function was changed")

    tallies = [tally for tally in (ours, peer) if tally.pairs]
    print(f"{len(ours.pairs)} pairs; opt refused {skipped} files.\n")
    heading = ["", "Decided", "Total", "Median", "99th percentile", "Peak memory"]
    print_table(heading, *(tally.row() for tally in tallies))
    print_table(["Decider", "Pairs"], *methods.most_common())
    if peer.pairs:
        print(f"selcheck is {peer.seconds / ours.seconds:.0f} times as fast.")
    if options.plot:
        curves = {tally.name: tally.decided() for tally in tallies}
        options.plot.write_text(cactus(curves, len(ours.pairs)))
