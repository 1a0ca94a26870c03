"""Random pairs of which the target has been through opt.

They are those of `branches`, with more kinds of step, and a number and a pointer that last from block
to block. opt makes phis of these, and then forwards, sinks and merges as it does in real programs.
Most targets have had a step changed first, so they are nearly what a pass would make of the source.
"""

import re
import subprocess
from random import Random

from pairs import COMBINE, OPT

from effects import branches
from effects.operations import DECLARATIONS

PIPELINES = [
    "gvn",
    COMBINE,
    "early-cse<memssa>,dse",
    "jump-threading,correlated-propagation",
    "loop-mssa(loop-rotate,licm)",
    "simplifycfg<hoist-common-insts;sink-common-insts>",
    f"gvn,{COMBINE}",
    f"mldst-motion,memcpyopt,{COMBINE}",
]
GET_R, GET_W = "$n = load i8, ptr %r; ", "$u = load ptr, ptr %w; "
STEPS = {
    "store i8 {number}, ptr {to}": 4,
    "$v = load i8, ptr {of}; store i8 $v, ptr %r": 4,
    GET_R + "store i8 $n, ptr {to}": 4,
    "store i8 {number}, ptr %r": 1,
    GET_R + "$v = add i8 $n, {number}; store i8 $v, ptr %r": 1,
    GET_R + "$v = freeze i8 $n; store i8 $v, ptr %r": 1,
    GET_R + "$v = select i1 {test}, i8 $n, i8 {number}; store i8 $v, ptr %r": 1,
    GET_R + "$v = udiv i8 9, $n; store i8 $v, ptr %r": 0.5,
    GET_R + "$i = zext i8 $n to i64; $e = getelementptr inbounds i8, ptr @k, i64 $i; "
    "$v = load i8, ptr $e; $t = icmp eq i8 $v, {number}; $z = zext i1 $t to i8; store i8 $z, ptr %r": 1,
    "$v = load i16, ptr %p, align 1; $t = icmp ne i16 $v, 0; $z = zext i1 $t to i8; store i8 $z, ptr %r": 1,
    "store ptr {to}, ptr %w": 1,
    "$u = select i1 {test}, ptr {to}, ptr {of}; store ptr $u, ptr %w": 1,
    GET_W + "$e = getelementptr i8, ptr $u, i64 1; store ptr $e, ptr %w": 1,
    GET_W + "$v = load i8, ptr $u; store i8 $v, ptr %r": 3,
    GET_W + "store i8 {number}, ptr $u": 2,
    "call void @llvm.memset.p0.i64(ptr %p, i8 {number}, i64 2, i1 false)": 0.5,
    "call void @tick()": 0.5,
    "call void @use(ptr {to})": 0.5,
    "call void @use(ptr captures(address) {to})": 0.5,
}
TESTS = [
    *branches.TESTS,
    *(GET_R + f"$t = icmp eq i8 $n, {number}" for number in ["0", "1", "%x", "%x", "%y", "%y"]),
    *(GET_W + f"$t = icmp eq ptr $u, {pointer}" for pointer in ["%q", "%next", "%p"]),
]
STYLE = branches.Style(
    STEPS, TESTS, 0.5, ["%r = alloca i8", "%w = alloca ptr", "store i8 %x, ptr %r", "store ptr %p, ptr %w"]
)


def through(pipeline, functions):
    """Groups of attributes and metadata stay behind with the module; a function is no less right."""
    command = [OPT, "-S", f"-passes={pipeline}"]
    module = "".join(functions) + DECLARATIONS
    text = subprocess.run(command, input=module, text=True, capture_output=True, check=True).stdout
    text = re.sub(r" *; preds.*|, ![\w.]+ !\d+| #\d+", "", text).replace("\n\n", "\n")
    return re.findall(r"^define .*?^}\n", text, re.MULTILINE | re.DOTALL)


def pairs_of(seed, count):
    """Each as the text of @src.NAME and @tgt.NAME."""
    random, sources, targets = Random(seed), [], []
    for index in range(count):
        source, parameters = branches.random_blocks(random, STYLE), branches.random_parameters(random)
        target = source if random.random() < 0.2 else branches.rewritten(random, STYLE, source)
        sources.append(branches.text_of(f"src.{seed}.{index}", parameters, STYLE, source))
        targets.append(branches.text_of(f"tgt.{seed}.{index}", parameters, STYLE, target))
    first = random.choice(["sroa", "sroa", f"sroa,{random.choice(PIPELINES)}"])
    last = f"{first},{PIPELINES[seed % len(PIPELINES)]}"
    return [a + b for a, b in zip(through(first, sources), through(last, targets), strict=True)]
