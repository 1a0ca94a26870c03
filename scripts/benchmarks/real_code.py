"""What LLVM does to real code: selcheck's own sources."""

import re
import subprocess
import sys
from argparse import Namespace
from collections import Counter

from .measure import ROOT, Bench, print_table, sample


def compile_sources(bench: Bench, options: Namespace) -> None:
    def output(*command: str, given: str | None = None) -> str:
        return subprocess.run(
            command, input=given, stdout=subprocess.PIPE, text=True, check=True
        ).stdout

    llvm_headers = output("llvm-config-22", "--includedir").strip()
    flags = ["-O2", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm", "-w", "-D_GNU_SOURCE"]
    flags += ['-DPACKAGE_VERSION=""', f"-I{ROOT}/src", f"-I{ROOT}/include", f"-I{llvm_headers}"]
    for side in ["before", "after"]:
        (bench.scratch / side).mkdir()
    # One source needs a list that only the build makes.
    sources = [path for path in ROOT.glob("src/*/*.c") if path.name != "delay_z3.c"]
    for source in sample(sources, options.sample):
        module = output(options.clang, *flags, str(source), "-o", "-")
        for side, passes in [
            ("before", "sroa"),
            ("after", "instcombine<no-verify-fixpoint>,simplifycfg"),
        ]:
            module = output(options.opt, "-S", f"-passes={passes}", given=module)
            bench.write(f"{side}/{source.parent.name}.{source.stem}.ll", module)


def own_sources(bench: Bench, options: Namespace) -> None:
    """instcombine and simplifycfg on selcheck's own sources, after sroa"""
    compile_sources(bench, options)
    run = bench.check("before", "after", f"--timeout={options.timeout}")
    report = run.report()
    changed = [result for result in report["results"] if result["method"] != "identical"]
    others = [result for result in changed if result["verdict"] != "valid"]
    share = 1 - len(others) / max(len(changed), 1)
    print(f"{len(changed)} changed functions in {run.seconds:.0f} s: {share:.1%} valid\n")
    reasons = Counter(
        (result["verdict"], re.sub(r"[%@][\w.]+|\b\d+\b", "_", result["reason"]))
        for result in others
    )
    print_table(
        ["Verdict", "Reason", "Functions"], *([*why, n] for why, n in reasons.most_common())
    )
    for result in others:
        if result["verdict"] in ("invalid", "error"):
            print(f"{result['file']}: @{result['name']}: {result['verdict']}: {result['reason']}")
    if report["status"] in (1, 2):
        sys.exit("bench: a function is invalid, or could not be checked")
