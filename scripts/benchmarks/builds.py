"""What it costs to check each step of a build, in C, C++ and Rust."""

import json
import re
import resource
import shlex
import shutil
import statistics
import subprocess
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .measure import ROOT, Bench, one_core, print_table, sample

PROGRAMS = Path(__file__).parent / "programs"
COMPILE_TIMES = 16  # what `selcheck cc` allows a file
Command = Sequence[str | Path]


@dataclass
class Build:
    name: str
    plain: float
    checked: float
    results: list[Any]


def cpu_seconds(commands: Sequence[Command], cwd: Path, passing: Sequence[int] = (0,)) -> float:
    """Of the commands and all that they start."""

    def so_far() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    start = so_far()
    for command in commands:
        done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
        if done.returncode not in passing:
            sys.exit(f"bench: {shlex.join(map(str, command))} failed:\n{done.stderr}")
    return so_far() - start


def plain_seconds(commands: Sequence[Command], cwd: Path) -> float:
    """One file compiles so fast that a first, cold run would flatter the checked build."""
    runs = 5 if len(commands) == 1 else 1
    return statistics.median(cpu_seconds(commands, cwd) for _ in range(runs))


def results_in(reports: Path) -> list[Any]:
    results = []
    for path in sorted(reports.glob("*.json")):
        report = json.loads(path.read_text())
        results += report["results"]
        for note in report["notes"]:
            if note["severity"] == "error":
                sys.exit(f"bench: {note['file']}: {note['message']}")
    return results


def checking_options(out: Path, options: Namespace) -> list[str]:
    kept = [f"--emit-ll={out}/steps"] if options.keep else []
    limit = [f"--timeout={options.timeout}"] if options.timeout else []
    return ["--jobs=1", "--no-reduce", *limit, f"--cache={out}/cache", *kept]


def through_cc(bench: Bench, options: Namespace, out: Path, commands: list[Command]) -> Build:
    launcher = [bench.selcheck, "cc", *checking_options(out, options), f"--reports={out}", "--"]
    plain = plain_seconds(commands, out)
    checked = cpu_seconds([[*launcher, *command] for command in commands], out)
    return Build(out.name, plain, checked, results_in(out))


def own_sources(bench: Bench, options: Namespace, out: Path) -> Build:
    """With the flags of the project's own build."""
    build = ROOT / "build"
    recipe = "flags: ; @printf '%s\\n' $(DEFS) $(AM_CPPFLAGS) $(AM_CFLAGS)"
    printed = subprocess.check_output(["make", "-s", f"--eval={recipe}", "flags"], cwd=build)
    flags = [f"-working-directory={build}", "-I.", *printed.decode().splitlines()]
    commands: list[Command] = [
        [options.clang, *flags, "-O2", "-w", "-c", source, "-o", out / "a.o"]
        for source in sample(ROOT.glob("src/**/*.c"), options.sample)
    ]
    return through_cc(bench, options, out, commands)


def containers(bench: Bench, options: Namespace, out: Path) -> Build:
    command = [options.clang, "-std=c++17", "-O2", "-c", PROGRAMS / "containers.cpp"]
    return through_cc(bench, options, out, [command])


def collections(bench: Bench, options: Namespace, out: Path) -> Build:
    rustc: Command = ["rustc", "-Copt-level=2", "--crate-type=lib", PROGRAMS / "collections.rs"]
    plain = plain_seconds([[*rustc, "--emit=obj", "-Ccodegen-units=1"]], out)
    as_for_cc = [] if options.timeout else [f"--file-timeout={COMPILE_TIMES * plain:.2f}"]
    commands: list[Command] = [
        [*rustc, "--emit=llvm-ir", "-Cno-prepopulate-passes"],
        [bench.selcheck, "opt", "--each-pass", "--passes=default<O2>", f"--opt={options.opt}",
         *checking_options(out, options), *as_for_cc, "--format=json",
         "--output=r.json", "collections.ll"],
    ]  # fmt: skip
    checked = plain + cpu_seconds(commands, out, passing=range(4))
    return Build(out.name, plain, checked, results_in(out))


LANGUAGES = {"C": own_sources, "C++": containers, "Rust": collections}


def is_fault(result: Any) -> bool:
    """LLVM is known to be careless of undef in memory, so that is counted apart."""
    return result["verdict"] in ("invalid", "error") and not result["undef_only"]


def row(build: Build) -> list[str]:
    verdicts = Counter(result["verdict"] for result in build.results)
    if not verdicts:
        sys.exit(f"bench: no step of the {build.name} build was checked")
    return [
        build.name,
        f"{len(build.results):,}",
        f"{(verdicts['valid'] + verdicts['invalid']) / len(build.results):.1%}",
        str(sum(result["undef_only"] for result in build.results)),
        str(sum(map(is_fault, build.results))),
        f"{build.plain:.2f} s",
        f"{build.checked:.1f} s",
        f"{build.checked / build.plain:.1f}",
    ]


def print_undecided(results: list[Any]) -> None:
    counts: Counter[tuple[str, str]] = Counter()
    seconds: dict[tuple[str, str], float] = {}
    for result in results:
        if result["verdict"] != "valid":
            why = (result["pass"]["name"], re.sub(r"[%@]\S+|\b\d+\b", "_", result["reason"]))
            counts[why] += 1
            seconds[why] = seconds.get(why, 0) + result["seconds"]
    print_table(
        ["Pass", "Why it is not valid", "Steps", "Time"],
        *([*why, count, f"{seconds[why]:.0f} s"] for why, count in counts.most_common(15)),
    )


def each_step(bench: Bench, options: Namespace) -> None:
    """each step of -O2 on selcheck's own sources, a C++ file and a Rust file"""
    builds = []
    for language in options.language or LANGUAGES:
        if language == "Rust" and not shutil.which("rustc"):
            print("Rust is left out: there is no rustc on PATH\n")
            continue
        out = (options.keep or bench.scratch).absolute() / language
        out.mkdir(parents=True)
        with one_core():
            builds.append(LANGUAGES[language](bench, options, out))
    headings = ["", "Steps", "Decided", "Wrong only for undef", "Other alarms"]
    print_table([*headings, "Plain", "Checked", "Times as long"], *map(row, builds))
    results = [result for build in builds for result in build.results]
    print_undecided(results)
    faults = list(filter(is_fault, results))
    for result in faults:
        print(f"{result['file']}: @{result['name']}: {result['pass']['name']}: {result['reason']}")
    if any(result["verdict"] == "error" for result in faults):
        sys.exit("bench: a step could not be checked")
