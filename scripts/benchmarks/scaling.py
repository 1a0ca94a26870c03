"""How time grows with the size of the input, and falls with more jobs."""

from argparse import Namespace

from .measure import ROOT, Bench, Run, expect_valid, median_run, print_table

RUNS = 3


def proof(suffix: object, signature: str, source: list[str], target: list[str]) -> str:
    result, parameters = signature.split("(")
    return "".join(
        f"define {result} @{side}{suffix}({parameters} {{\n" + "\n".join(body) + "\n}\n"
        for side, body in [("src", source), ("tgt", target)]
    )


def clamp(suffix: object, low: int, lanes: int = 0) -> str:
    """Two selects become a minimum and a maximum."""
    word, name = (f"<{lanes} x i32>", f"v{lanes}i32") if lanes else ("i32", "i32")
    truth = word.replace("i32", "i1")
    least, most = (f"splat (i32 {n})" if lanes else n for n in (low, 2 * low + 100))
    source = [
        f"%below = icmp slt {word} %x, {least}",
        f"%above = icmp sgt {word} %x, {most}",
        f"%s = select {truth} %above, {word} {most}, {word} %x",
        f"%r = select {truth} %below, {word} {least}, {word} %s",
    ]
    target = [
        f"%s = call {word} @llvm.smax.{name}({word} %x, {word} {least})",
        f"%r = call {word} @llvm.smin.{name}({word} %s, {word} {most})",
    ]
    end = f"ret {word} %r"
    return proof(suffix, f"{word}({word} %x)", [*source, end], [*target, end])


def functions(count: int) -> str:
    return "".join(clamp(number, number) for number in range(count))


def lanes(count: int) -> str:
    return clamp("", 5, count)


def chain(length: int) -> str:
    """Each select uses the one before it twice, and the target turns each condition round."""
    source, target = [], []
    for n in range(length):
        source += [f"%c{n} = icmp ult i32 %s{n}, {n + 7}"]
        source += [f"%s{n + 1} = select i1 %c{n}, i32 %y, i32 %s{n}"]
        target += [f"%c{n} = icmp ugt i32 %s{n}, {n + 6}"]
        target += [f"%s{n + 1} = select i1 %c{n}, i32 %s{n}, i32 %y"]
    end = f"ret i32 %s{length}"
    return proof("", "i32(i32 %s0, i32 %y)", [*source, end], [*target, end])


def proving(bench: Bench, text: str) -> Run:
    command = [bench.selcheck, str(bench.write("proof.ll", text)), "--jobs=1", "--format=json"]
    return median_run(bench.with_memory(command) for _ in range(RUNS))


def ten_times(bench: Bench, _: Namespace) -> None:
    """time and memory at ten times the functions, lanes, or length of a chain of selects"""
    rows = []
    for name, make, size in [
        ("Functions", functions, 300),
        ("Lanes", lanes, 100),
        ("Chained selects", chain, 100),
    ]:
        small, large = (proving(bench, make(count)) for count in (size, 10 * size))
        times = f"{small.seconds * 1000:.0f} to {large.seconds * 1000:.0f} ms"
        proved = not small.report()["status"] and not large.report()["status"]
        growth = f"{large.seconds / small.seconds:.1f}x" if proved else "not proved"
        sizes = f"{small.megabytes:.0f} to {large.megabytes:.0f} MB"
        rows += [[f"{name}, {size} to {10 * size}", f"{times} ({growth})", sizes]]
    print_table(["", "Time", "Peak memory"], *rows)


def two_jobs(bench: Bench, _: Namespace) -> None:
    """two jobs against one, on rules and on very many very small proofs"""
    count, files = 4000, 200
    bench.write("large.ll", functions(count))
    (bench.scratch / "small").mkdir()
    for number in range(files):
        bench.write(f"small/{number}.ll", functions(count // files))
    rows = []
    for name, *arguments in [
        ("corpus/rules", "rules", str(ROOT / "corpus/rules")),
        (f"{count} clamps in {files} files", "small"),
        (f"{count} clamps in one file", "large.ll"),
    ]:
        one, two = (
            median_run(expect_valid(bench.check(*arguments, jobs)) for _ in range(RUNS)).seconds
            for jobs in ("--jobs=1", "--jobs=2")
        )
        rows += [[name, f"{one:.2f} s", f"{two:.2f} s", f"{one / two:.2f}"]]
    print_table(["", "One job", "Two jobs", "Speed-up"], *rows)
