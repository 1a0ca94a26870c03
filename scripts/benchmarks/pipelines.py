"""How many functions without loops are proved through the whole of -O2."""

import json
import re
import subprocess
from argparse import Namespace
from collections import Counter
from pathlib import Path

from .measure import Bench, print_table

PASSES = "default<O2>"
SECONDS_IN_ALL = 10
OUTCOMES = ["Proved", "Wrong for undef", "Wrong", "Undecided"]


def loop_free_functions(opt: str, module: Path) -> list[str]:
    """Those that have no cycle before the pipeline, and are still there after it."""

    def run(*arguments: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run([opt, *arguments, module], capture_output=True, text=True, check=True)

    cycles = run("-passes=print<cycles>", "-disable-output").stderr
    plain = re.findall(r"^CycleInfo for function: (.*)\n(?! )", cycles, re.MULTILINE)
    output = run(f"-passes={PASSES}", "-S").stdout
    return sorted({*plain} & {*re.findall(r'^define [^@]*@"?([^("]*)', output, re.MULTILINE)})


def outcomes_of(bench: Bench, options: Namespace, module: Path) -> Counter[str]:
    functions = loop_free_functions(options.opt, module)
    if not functions:
        return Counter()
    report = (options.keep or bench.scratch).absolute() / f"{module.stem}.json"
    command = [bench.selcheck, "opt", f"--opt={options.opt}", f"--passes={PASSES}"]
    command += [f"--timeout={options.timeout}", "--no-reduce", "--no-repair", "--format=json"]
    command += [f"--output={report}", *(f"--func={name}" for name in functions)]
    subprocess.run([*command, module.absolute()], cwd=bench.scratch, capture_output=True, check=False)
    outcomes: Counter[str] = Counter()
    for result in json.loads(report.read_text())["results"]:
        if result["verdict"] == "invalid":
            outcomes["Wrong for undef" if result["undef_only"] else "Wrong"] += 1
        else:
            is_proved = result["verdict"] == "valid" and result["seconds"] <= SECONDS_IN_ALL
            outcomes["Proved" if is_proved else "Undecided"] += 1
    return outcomes


def whole_pipelines(bench: Bench, options: Namespace) -> None:
    """the whole of -O2 on the functions of some modules that have no loop"""
    rows = {module.stem: outcomes_of(bench, options, module) for module in options.modules}
    rows["All"] = sum(rows.values(), Counter())
    print_table(
        ["Module", "Functions", *OUTCOMES],
        *([name, row.total(), *(row[key] for key in OUTCOMES)] for name, row in rows.items()),
    )
