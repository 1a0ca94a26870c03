"""Has selcheck's ladder, the oracle, and on request Z3 alone and alive-tv, judge random pairs.
With --effects the pairs are about memory, calls and promises, and are run in random worlds.
With --branches they have many paths instead of promises, and with --passes opt has rewritten those.

Each seed adds a line to a log in OUTPUT, and is left out when the run is resumed. Each pair on
which the judges disagree is saved in OUTPUT. The status is 1 if there is one. Where
selcheck refutes opt's own output, that is saved too.
"""

import argparse
import json
import sys
import time
from collections import Counter
from functools import partial
from pathlib import Path

import effects
import judges
from effects import branches, passes
from pairs import module, pairs_of
from shrink import shrink

SHRINKING_SECONDS = 15
GENERATORS = {"effects": effects, "branches": branches, "passes": passes}


def arguments():
    parser = argparse.ArgumentParser(prog="soundness", description=__doc__)
    parser.add_argument("first", type=int, help="the first seed")
    parser.add_argument("last", type=int, help="the last seed")
    parser.add_argument("--selcheck", required=True)
    parser.add_argument("--oracle", required=True)
    parser.add_argument("--worlds", required=True)
    for kind in GENERATORS:
        parser.add_argument(f"--{kind}", dest="effects", action="store_const", const=kind)
    parser.add_argument("--output", type=Path, required=True)
    parser.add_argument("--pairs", type=int, default=1000, help="of each seed")
    parser.add_argument(
        "--timeout", type=float, help="seconds for a pair, or a query of alive-tv"
    )
    parser.add_argument("--z3", action="store_true", help="also ask selcheck --solver=z3")
    parser.add_argument("--alive-tv", metavar="PATH", help="also ask this, on narrow pairs only")
    options = parser.parse_args()
    options.timeout = options.timeout or (judges.EFFECTS_SECONDS if options.effects else 0.2)
    return options


def panel(options):
    timeout = f"--timeout={options.timeout}"
    chosen = {
        "ladder": partial(judges.selcheck, options.selcheck, [timeout]),
        "oracle": partial(judges.oracle, options.oracle),
    }
    if options.z3:
        chosen["z3"] = partial(judges.selcheck, options.selcheck, [timeout, "--solver=z3"])
    if options.alive_tv:
        chosen["alive"] = partial(judges.alive, options.alive_tv, round(1000 * options.timeout))
    return chosen


def shrunk(chosen, pair, kind):
    involved = {name: judge for name, judge in chosen.items() if name == "ladder" or name in kind}
    deadline = time.monotonic() + SHRINKING_SECONDS

    def still_disagrees(candidate):
        try:
            return (
                time.monotonic() < deadline
                and judges.disagreement(judges.judge_all(involved, [candidate])[0]) == kind
            )
        except judges.Malformed:
            return False

    return shrink(pair, still_disagrees)


def save(path, chosen, pair):
    verdicts = judges.judge_all(chosen, [pair])[0]
    lines = [f"; {name}: {verdict} {reason}\n" for name, (verdict, reason) in verdicts.items()]
    proof = module(pair[:2]).replace("@f0(", "@src(").replace("@f1(", "@tgt(")
    path.write_text("".join([f"; pair: {pair.origin}\n", *lines, proof]))
    print(path, flush=True)


def run_seed(options, seed):
    chosen, counts = panel(options), Counter()
    pairs = pairs_of(seed, options.pairs, narrow=True if options.alive_tv else None)
    for index, (pair, verdicts) in enumerate(
        zip(pairs, judges.judge_all(chosen, pairs), strict=True)
    ):
        counts["pairs"] += 1
        counts.update(f"{name} {verdict}" for name, (verdict, _) in verdicts.items())
        if kind := judges.disagreement(verdicts):
            counts.update(["disagreements", kind])
            pair = shrunk(chosen, pair, kind)
        elif pair.origin == "opt" and verdicts["ladder"][0] == "invalid":
            kind = "miscompiled"
            counts[kind] += 1
        if kind:
            save(options.output / f"{kind}-{seed}-{index}.ll", chosen, pair)
    return counts


def run_effects(options, seed):
    pairs = GENERATORS[options.effects].pairs_of(seed, options.pairs)
    counts = Counter()
    for index, trial in enumerate(judges.worlds(options.worlds, pairs, options.timeout)):
        counts.update(["pairs", trial.verdict])
        counts["worlds compared"] += trial.compared
        counts["valid and compared"] += trial.compared > 0
        if trial.contradiction:
            counts["disagreements"] += 1
            path = options.output / f"{trial.verdict}-{seed}-{index}.ll"
            path.write_text(f"; {trial.contradiction}\n{effects.module([pairs[index]])}")
            print(f"{path}: {trial.contradiction}", flush=True)
    return counts


def main():
    options = arguments()
    options.output.mkdir(parents=True, exist_ok=True)
    kind = options.effects or "values"
    with (options.output / f"{kind}.jsonl").open("a+", buffering=1) as log:
        log.seek(0)
        done = dict(json.loads(line) for line in log)
        for seed in range(options.first, options.last + 1):
            if seed not in done:
                done[seed] = (run_effects if options.effects else run_seed)(options, seed)
                print(json.dumps([seed, done[seed]]), file=log)
    total = sum(map(Counter, done.values()), Counter())
    for name, count in sorted(total.items()):
        print(f"{count:9} {name}")
    return total["disagreements"] > 0


if __name__ == "__main__":
    sys.exit(main())
