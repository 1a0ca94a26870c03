#!/usr/bin/env python3
"""A short seeded run of what scripts/soundness runs long, and tests of its own parts."""

import os
import unittest
from collections import Counter
from functools import partial

import judges
from pairs import Pair, pairs_of
from shrink import shrink

SELCHECK = os.environ["SELCHECK"]
ORACLE = os.path.join(os.path.dirname(SELCHECK), "tests/soundness/oracle/oracle")
PANEL = {
    "ladder": partial(judges.selcheck, SELCHECK, ["--timeout=0.1"]),
    "oracle": partial(judges.oracle, ORACLE),
}
Z3 = partial(judges.selcheck, SELCHECK, ["--timeout=0.3", "--solver=z3"])


def pair(signature, source, target):
    """The bodies are lines with semicolons between them, and return %r."""
    result, parameters = signature.split("(")

    def function(body):
        lines = "".join(f"  {line}\n" for line in [*body.split("; "), f"ret {result} %r"])
        return f"define {result} @f({parameters} {{\nentry:\n{lines}}}\n"

    return Pair(function(source), function(target), "test")


class Agreement(unittest.TestCase):
    def agree(self, panel, pairs):
        counts = Counter()
        for case, verdicts in zip(pairs, judges.judge_all(panel, pairs), strict=True):
            self.assertIsNone(
                judges.disagreement(verdicts), f"{verdicts}\n{case.source}{case.target}"
            )
            counts[frozenset(verdict for verdict, _ in verdicts.values())] += 1
        # Judges that decide nothing would agree too.
        for verdict in ("valid", "invalid"):
            self.assertGreater(counts[frozenset([verdict])], len(pairs) // 10)

    def test_ladder_and_oracle(self):
        self.agree(PANEL, [case for seed in range(9) for case in pairs_of(seed, 300)])

    def test_z3_too(self):
        self.agree({**PANEL, "z3": Z3}, pairs_of(9, 100))


class Oracle(unittest.TestCase):
    def test_follows_the_definition(self):
        double, twice = "%r = shl i2 %x, 1", "%r = add i2 %x, %x"
        frozen, same = "%r = freeze i2 %x", "%r = add i2 %x, 0"
        cases = [
            ("valid", "i2(i2 %x)", twice, double),
            ("undef-only", "i2(i2 %x)", double, twice),
            ("valid", "i2(i2 noundef %x)", double, twice),
            ("valid", "i2(i2 %x)", same, frozen),
            ("invalid", "i2(i2 %x)", frozen, same),
            ("valid", "i2()", "%r = add i2 undef, 0", "%r = freeze i2 undef"),
            ("invalid", "i2()", "%r = freeze i2 undef", "%r = add i2 undef, 0"),
            ("valid", "i2(i2 %x)", "%r = udiv i2 %x, 0", same),
            ("invalid", "i2(i2 %x)", "%r = add i2 poison, 0", "%r = udiv i2 1, %x"),
            ("unrefuted", "i32(i32 %x)", "%r = add i32 %x, %x", "%r = shl i32 %x, 1"),
            ("invalid", "i2(i2 %x)", f"store i2 %x, ptr @g, align 1; {same}", same),
            ("invalid", "i2(i2 %x)", f"call void @use.i2(i2 %x); {same}", same),
            ("skipped", "i2(i2 %x)", f"fence seq_cst; {same}", same),
        ]
        verdicts = PANEL["oracle"]([pair(*case[1:]) for case in cases])
        self.assertEqual([verdict for verdict, _ in verdicts], [case[0] for case in cases])

    def test_a_wrong_verdict_is_noticed_and_shrunk(self):
        panel = {"oracle": PANEL["oracle"], "credulous": lambda pairs: [("valid", "")] * len(pairs)}

        def disagrees(case):
            return (
                judges.disagreement(judges.judge_all(panel, [case])[0])
                == "credulous-proves-oracle-refutes"
            )

        start = "%y = xor i2 %x, 1; %z = mul nuw i2 %y, %y; "
        case = pair("i2(i2 %x)", start + "%r = add i2 %z, 1", start + "%r = add nsw i2 %z, 1")
        self.assertTrue(disagrees(case))
        small = shrink(case, disagrees)
        self.assertTrue(disagrees(small))
        self.assertLessEqual((small.source + small.target).count(" = "), 1)


if __name__ == "__main__":
    unittest.main()
