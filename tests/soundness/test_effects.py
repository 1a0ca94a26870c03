#!/usr/bin/env python3
"""A short seeded run of `scripts/soundness --effects`, and tests that its worlds can refute."""

import os
import re
import subprocess
import unittest
from collections import Counter
from pathlib import Path

import effects
import judges
from effects import branches, passes
from effects.operations import OPERATIONS, PROMISES

BUILD = Path(os.environ["SELCHECK"]).parent
WORLDS = BUILD / "tests/soundness/worlds/worlds"
# Time enough under a sanitizer.
SECONDS = 0.05
OF_FUNCTION = ("function", "parameter p", "own result h", "loop")


def pair(head, body, *changes):
    """The target is the source with each (old, new) replaced. Lines have semicolons between them."""
    source = f"define {head} {{\n{body.replace('; ', chr(10))}\n}}\n"
    target = source
    for old, new in changes:
        assert old in target
        target = target.replace(old, new)
    return source.replace("@f(", "@src(") + target.replace("@f(", "@tgt(")


class Effects(unittest.TestCase):
    def count_agreements(self, pairs):
        counts = Counter()
        for text, trial in zip(pairs, judges.worlds(WORLDS, pairs, SECONDS, "all"), strict=True):
            self.assertFalse(trial.contradiction, text)
            counts[trial.verdict, "refuted" if trial.fault else trial.compared > 0] += 1
        return counts

    def test_prover_and_worlds_agree(self):
        pairs = effects.pairs_of(0, 1500)
        counts = self.count_agreements(pairs)
        # Worlds that refute nothing, or in which no source is defined, would agree too.
        self.assertGreater(counts["valid", True], len(pairs) // 5)
        self.assertGreater(counts["invalid", "refuted"], len(pairs) // 5)
        self.assertGreater(counts["invalid", "refuted"], 3 * counts["invalid", True])

    def test_prover_and_worlds_agree_on_many_paths(self):
        pairs = branches.pairs_of(0, 200)
        counts = self.count_agreements(pairs)
        self.assertGreater(counts["valid", True], len(pairs) // 20)
        self.assertGreater(counts["invalid", "refuted"], len(pairs) // 20)

    def test_pairs_that_opt_has_rewritten(self):
        pairs = [text for seed in range(len(passes.PIPELINES)) for text in passes.pairs_of(seed, 25)]
        counts = self.count_agreements(pairs)
        self.assertGreater(counts["valid", True], len(pairs) // 20)
        self.assertGreater(counts["invalid", "refuted"], len(pairs) // 20)

    def test_the_generator_has_every_promise(self):
        text = "".join(
            f" {spelling} " for kinds in PROMISES.values() for each in kinds.values() for spelling in each
        )
        rows = subprocess.check_output([BUILD / "tests/cases/attributes/rows"], text=True)
        for table, name, class_, *_ in map(str.split, rows.splitlines()):
            # LLVM 22's verifier does not check !nofpclass, which is read as the attribute.
            if class_ == "promise" and (table, name) != ("metadata", "nofpclass"):
                mark = "!" if table == "metadata" else " "
                self.assertTrue(re.search(rf"{mark}{re.escape(name)}[ (]", text), name)
        kinds = {kind for operation in OPERATIONS.values() for _, kind in operation.places}
        for promise, spellings in PROMISES.items():
            self.assertTrue(set(spellings) & {*kinds, *OF_FUNCTION}, promise)

    def test_callees_have_bodies(self):
        """Each pair is wrong only for a callee that does one thing."""
        plain, pure = "i8 @f(ptr %p)", "nounwind willreturn"
        reload = "store i8 1, ptr %a; CALLS; %v = load i8, ptr %a; ret i8 %v"
        forward = ("ret i8 %v", "ret i8 1")
        faults = {
            "writes": pair(
                plain, "%a = alloca i8; " + reload.replace("CALLS", "call void @use(ptr %a)"), forward
            ),
            "keeps a pointer": pair(
                plain,
                "%a = alloca i8; call void @use(ptr %a); " + reload.replace("CALLS", "call void @tick()"),
                forward,
            ),
            "frees": pair(
                plain,
                "%v = load i8, ptr %p; call void @use(ptr %p); ret i8 %v",
                ("ret", "%w = load i8, ptr %p\nret"),
            ),
            "unwinds": pair(
                plain,
                "store i8 1, ptr %p; call void @tick() memory(none); store i8 2, ptr %p; ret i8 0",
                ("store i8 1, ptr %p", ""),
            ),
            "hangs": pair(
                plain,
                "call void @tick() memory(none) nounwind; ret i8 0",
                ("call void @tick() memory(none) nounwind", ""),
            ),
            "has state": pair(
                plain,
                f"%a = call i8 @ask() {pure} memory(inaccessiblemem: readwrite); "
                f"%v = call i8 @ask() {pure} memory(inaccessiblemem: read); ret i8 %v",
                ("ret i8 %v", "ret i8 %a"),
            ),
        }
        for deed, text in faults.items():
            with self.subTest(deed):
                self.assertTrue(judges.worlds(WORLDS, [text], SECONDS, "all", 20000)[0].fault)


if __name__ == "__main__":
    unittest.main()
