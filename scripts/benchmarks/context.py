"""One small change amid more and more code that is unchanged."""

from argparse import Namespace
from collections.abc import Callable

from .measure import Bench, Run, median_run, print_table

RUNS = 3
SIZE = 200

# Each makes %s of %x. The last is the second with a slip.
SOURCE = "%negative = icmp slt i32 %x, 0\n%s = select i1 %negative, i32 -1, i32 0"
TARGET = "%s = ashr i32 %x, 31"
WRONG = "%s = lshr i32 %x, 31"

# Of a step of context, from %v<n> to %v<n + 1>: what it needs in the module, and its lines.
Step = Callable[[int], tuple[str, str]]


def arithmetic(n: int) -> tuple[str, str]:
    return "", f"%a{n} = mul i32 %v{n}, {2 * n + 3}\n%v{n + 1} = xor i32 %a{n}, %y"


def fields(n: int) -> tuple[str, str]:
    return "", (
        f"%a{n} = getelementptr inbounds i32, ptr %p, i64 {n}\n"
        f"%b{n} = getelementptr inbounds i32, ptr %q, i64 {n}\n"
        f"%l{n} = load i32, ptr %a{n}\n%v{n + 1} = add i32 %v{n}, %l{n}\n"
        f"store i32 %v{n + 1}, ptr %b{n}"
    )


def allocas(n: int) -> tuple[str, str]:
    return "", f"%a{n} = alloca i32\nstore i32 %v{n}, ptr %a{n}\n%v{n + 1} = load i32, ptr %a{n}"


def variables(n: int) -> tuple[str, str]:
    return f"@g{n} = global i32 {n}", (
        f"%l{n} = load i32, ptr @g{n}\n%v{n + 1} = add i32 %v{n}, %l{n}\n"
        f"store i32 %v{n + 1}, ptr @g{n}"
    )


def calls(n: int) -> tuple[str, str]:
    return f"declare i32 @g{n}(i32, ptr)", f"%v{n + 1} = call i32 @g{n}(i32 %v{n}, ptr %p)"


def diamonds(n: int) -> tuple[str, str]:
    return "", (
        f"%c{n} = icmp ult i32 %y, {n + 2}\nbr i1 %c{n}, label %yes{n}, label %no{n}\n"
        f"yes{n}:\nstore i32 %v{n}, ptr %p\nbr label %join{n}\n"
        f"no{n}:\n%a{n} = add i32 %v{n}, {n}\nbr label %join{n}\n"
        f"join{n}:\n%v{n + 1} = phi i32 [ %v{n}, %yes{n} ], [ %a{n}, %no{n} ]"
    )


def early_returns(n: int) -> tuple[str, str]:
    return "", (
        f"%c{n} = icmp eq i32 %y, {n + 2}\nbr i1 %c{n}, label %out{n}, label %on{n}\n"
        f"out{n}:\nret i32 %v{n}\non{n}:\n%v{n + 1} = add i32 %v{n}, {n}"
    )


def loops(n: int) -> tuple[str, str]:
    return "", (
        f"br label %start{n}\nstart{n}:\nbr label %loop{n}\nloop{n}:\n"
        f"%i{n} = phi i32 [ 0, %start{n} ], [ %j{n}, %loop{n} ]\n"
        f"%a{n} = phi i32 [ %v{n}, %start{n} ], [ %v{n + 1}, %loop{n} ]\n"
        f"%v{n + 1} = add i32 %a{n}, %i{n}\nstore i32 %v{n + 1}, ptr %p\n"
        f"%j{n} = add nuw i32 %i{n}, 1\n%c{n} = icmp ult i32 %j{n}, %y\n"
        f"br i1 %c{n}, label %loop{n}, label %done{n}\ndone{n}:"
    )


def switches(n: int) -> tuple[str, str]:
    return "", (
        f"%a{n} = lshr i32 %y, {n % 29}\n"
        f"switch i32 %a{n}, label %other{n} [ i32 1, label %one{n} i32 2, label %two{n} ]\n"
        f"one{n}:\nbr label %join{n}\ntwo{n}:\n%b{n} = add i32 %v{n}, 2\nbr label %join{n}\n"
        f"other{n}:\n%c{n} = xor i32 %v{n}, {n}\nbr label %join{n}\njoin{n}:\n"
        f"%v{n + 1} = phi i32 [ %v{n}, %one{n} ], [ %b{n}, %two{n} ], [ %c{n}, %other{n} ]"
    )


def pointer_chain(n: int) -> tuple[str, str]:
    return "", (
        f"%p{n} = load ptr, ptr {f'%p{n - 1}' if n else '%p'}\n"
        f"%a{n} = getelementptr inbounds i8, ptr %p{n}, i64 8\n"
        f"%l{n} = load i32, ptr %a{n}\n%v{n + 1} = add i32 %v{n}, %l{n}"
    )


def copies(n: int) -> tuple[str, str]:
    return "", (
        f"%a{n} = alloca [16 x i8]\n"
        f"call void @llvm.memcpy.p0.p0.i64(ptr %a{n}, ptr %p, i64 16, i1 false)\n"
        f"store i32 %v{n}, ptr %a{n}\n"
        f"call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %a{n}, i64 16, i1 false)\n"
        f"%v{n + 1} = load i32, ptr %p"
    )


def strings(n: int) -> tuple[str, str]:
    return f'@g{n} = private unnamed_addr constant [6 x i8] c"{n:05}\\00"', (
        f"%v{n + 1} = call i32 @put(i32 %v{n}, ptr @g{n})"
    )


CONTEXTS: dict[str, Step] = {
    "Arithmetic": arithmetic,
    "Loads and stores": fields,
    "Allocas": allocas,
    "Global variables": variables,
    "Calls": calls,
    "Strings": strings,
    "A chain of pointers": pointer_chain,
    "Copies through locals": copies,
    "Branches that join": diamonds,
    "Switches": switches,
    "Early returns": early_returns,
    "Loops": loops,
}


def module(step: Step, count: int, change: str) -> str:
    """The change is half way through, and its result is stored at once as well as used."""
    needed, lines = zip(*map(step, range(count)), strict=True)
    half = count // 2
    middle = f"{change}\nstore i32 %s, ptr @seen\n%w = add i32 %v{half}, %s"
    rest = [lines[half].replace(f"%v{half},", "%w,"), *lines[half + 1 :]]
    return "\n".join([
        "@seen = global i32 0",
        "declare i32 @put(i32, ptr)",
        *filter(None, needed),
        "define i32 @f(i32 %v0, i32 %x, i32 %y, ptr %p, ptr %q) {",
        *lines[:half], middle, *rest,
        f"ret i32 %v{count}\n}}\n",
    ])  # fmt: skip


def checking(bench: Bench, step: Step, count: int, change: str) -> Run:
    before = bench.write("before.ll", module(step, count, SOURCE))
    after = bench.write("after.ll", module(step, count, change))
    command = [bench.selcheck, str(before), str(after), "--func=f", "--no-repair", "--format=json"]
    return median_run(bench.with_memory(command) for _ in range(RUNS))


def growth(bench: Bench, step: Step, change: str, expected: str) -> list[str]:
    small, large = (checking(bench, step, count, change) for count in (SIZE, 10 * SIZE))
    for run in (small, large):
        verdict = run.report()["results"][0]["verdict"]
        if verdict != expected:
            return [verdict, ""]
    return [
        f"{large.seconds * 1000:.0f} ms ({large.seconds / small.seconds:.1f}x)",
        f"{large.megabytes:.0f} MB ({large.megabytes / small.megabytes:.1f}x)",
    ]


def ten_times(bench: Bench, _: Namespace) -> None:
    """time and memory at ten times the unchanged code around a right and a wrong change"""
    print_table(
        [f"{SIZE:,} to {10 * SIZE:,}", "Proved in", "Peak memory", "Refuted in", "Peak memory"],
        *(
            [name, *growth(bench, step, TARGET, "valid"), *growth(bench, step, WRONG, "invalid")]
            for name, step in CONTEXTS.items()
        ),
    )
