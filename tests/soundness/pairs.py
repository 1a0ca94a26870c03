"""The pairs of a seed: random functions against what opt makes of them, and against slips."""

import os
import re
import subprocess
from pathlib import Path
from random import Random
from typing import NamedTuple

import generate
from slips import TYPE, slipped

OPT = Path(os.environ.get("LLVM_BINDIR", "/usr/lib/llvm-22/bin"), "opt")
COMBINE = "instcombine<no-verify-fixpoint>"
PIPELINES = [
    COMBINE,
    f"simplifycfg,{COMBINE}",
    f"sroa,early-cse,{COMBINE},simplifycfg,{COMBINE}",
    "instsimplify,simplifycfg,dce",
    f"sccp,correlated-propagation,jump-threading,reassociate,{COMBINE},bdce",
    f"sroa,gvn,memcpyopt,dse,loop-mssa(licm),aggressive-instcombine,vector-combine,{COMBINE}",
]
CALLEE = re.compile(rf"({TYPE}|void) @(use|get|pure|read|write)(\.\w+)\(({TYPE})?")
PROMISES = {
    "pure": " memory(none) nounwind willreturn",
    "read": " memory(read) nounwind willreturn",
    "write": " memory(argmem: write) nounwind willreturn",
}
GLOBALS = "".join(f"@{name} = external global [16 x i8], align 8\n" for name in "gh")


class Pair(NamedTuple):
    source: str
    target: str
    origin: str


def module(functions):
    """Numbers the functions, which are all called @f, and declares what they refer to."""
    text = "".join(
        function.replace("@f(", f"@f{index}(") for index, function in enumerate(functions)
    )
    for result, kind, suffix, parameters in sorted(set(CALLEE.findall(text))):
        parameters += ", ptr" if kind == "write" else ""
        text += f"declare {result} @{kind}{suffix}({parameters}){PROMISES.get(kind, '')}\n"
    return GLOBALS + text


def optimized(functions, pipeline):
    """A function on which opt crashes is left as it is."""
    command = [OPT, "-S", f"-passes={pipeline}"]
    run = subprocess.run(command, input=module(functions), text=True, capture_output=True, check=False)
    half = len(functions) // 2
    if run.returncode < 0 and not half:
        return functions
    if run.returncode < 0:
        return optimized(functions[:half], pipeline) + optimized(functions[half:], pipeline)
    run.check_returncode()
    text = re.sub(r" *; preds.*", "", re.sub(r"@f\d+\(", "@f(", run.stdout)).replace("\n\n", "\n")
    # Metadata and groups of attributes stay behind with the module; a function is no less right.
    text = re.sub(r", ![\w.]+ !\d+| #\d+", "", text)
    return re.findall(r"^define .*?^}\n", text, re.MULTILINE | re.DOTALL)


def well_formed(pairs):
    """A slip may break the IR, say by giving a phi two values for one block."""
    text = module(function for pair in pairs for function in pair[:2])
    command = [OPT, "-disable-output"]
    if not subprocess.run(command, input=text, text=True, capture_output=True, check=False).returncode:
        return pairs
    half = len(pairs) // 2
    return well_formed(pairs[:half]) + well_formed(pairs[half:]) if half else []


def pairs_of(seed, count, narrow=None):
    """At most `count` different pairs. Two seeds in three are narrow, unless `narrow` says."""
    random = Random(seed)
    narrow = seed % 3 != 2 if narrow is None else narrow
    sources = [generate.function(random, narrow) for _ in range(count // 3 + 1)]
    targets = optimized(sources, PIPELINES[seed // 3 % len(PIPELINES)])
    found = {}
    for source, target in zip(sources, targets, strict=True):
        for pair in [
            Pair(source, target, "opt"),
            Pair(source, slipped(random, target), "slip"),
            Pair(source, slipped(random, target), "slip"),
            random.choice(
                [
                    Pair(target, source, "reversed"),
                    Pair(slipped(random, source), target, "slipped source"),
                ]
            ),
        ]:
            if pair.source and pair.target and pair.source != pair.target:
                found.setdefault(pair[:2], pair)
    return well_formed(list(found.values()))[:count]
