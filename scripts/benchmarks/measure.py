"""Runs a program and measures it."""

import json
import os
import pty
import random
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]


@dataclass
class Run:
    seconds: float
    lines: list[tuple[float, str]]  # each with the time at which it came
    megabytes: float = 0

    def report(self) -> Any:
        return json.loads("".join(line for _, line in self.lines))


def measure(command: Sequence[str | Path], cwd: Path | None = None) -> Run:
    start = time.monotonic()
    done = subprocess.run(command, cwd=cwd, capture_output=True, check=False)
    seconds = time.monotonic() - start
    return Run(seconds, [(seconds, done.stdout.decode(errors="replace"))])


def measure_each_line(command: Sequence[str | Path]) -> Run:
    """Through a terminal, to which a program writes each line at once."""
    ours, theirs = pty.openpty()
    start, lines = time.monotonic(), []
    with subprocess.Popen(command, stdout=theirs, stderr=theirs):
        os.close(theirs)
        with open(ours, errors="replace") as terminal, suppress(OSError):
            while line := terminal.readline():
                lines.append((time.monotonic() - start, line))
    return Run(time.monotonic() - start, lines)


@dataclass
class Bench:
    selcheck: str
    scratch: Path

    def write(self, name: str, text: str) -> Path:
        path = self.scratch / name
        path.write_text(text)
        return path

    def with_memory(self, command: Sequence[str | Path], each_line: bool = False) -> Run:
        """A child of this process would inherit its peak, so GNU time starts the command."""
        peak = self.scratch / "peak"
        timed = ["time", "--format=%M", f"--output={peak}", *command]
        run = measure_each_line(timed) if each_line else measure(timed)
        run.megabytes = int(peak.read_text().split()[-1]) / 1024
        return run

    def check(self, *arguments: str | Path) -> Run:
        return measure([self.selcheck, *arguments, "--format=json"], self.scratch)


def expect_valid(run: Run, count: int | None = None) -> Run:
    """A figure for a run that did not do its work would be worthless."""
    report = run.report()
    if report["status"] or count not in (None, report["summary"]["valid"]):
        sys.exit(f"bench: selcheck did not prove what was expected: {report['summary']}")
    return run


def median_run(runs: Iterable[Run]) -> Run:
    ordered = sorted(runs, key=lambda run: run.seconds)
    return ordered[len(ordered) // 2]


def sample(paths: Iterable[Path], count: int | None) -> list[Path]:
    ordered = sorted(paths)
    return random.Random(0).sample(ordered, min(count, len(ordered))) if count else ordered


@contextmanager
def one_core() -> Iterator[None]:
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def print_table(*rows: Sequence[object]) -> None:
    """In Markdown, with the first row as its heading."""
    for row in [rows[0], ["---"] * len(rows[0]), *rows[1:]]:
        print("| " + " | ".join(map(str, row)) + " |")
    print()
