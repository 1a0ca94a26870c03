#!/usr/bin/env python3
"""Worker processes and shards."""

import json
import os
import signal
import subprocess
import time
import unittest
from pathlib import Path

from harness import (
    SELCHECK,
    SOURCES,
    Case,
    endless,
    invalid,
    timeless,
    valid,
    verdicts,
)


def state_of(pid):
    """The fields of /proc/PID/stat after the name; none if the process is gone."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()
    except OSError:
        return []


def wait_until(condition):
    for _ in range(6000):
        if found := condition():
            return found
        time.sleep(0.01)
    raise AssertionError("it never came to pass")


class Mishaps(Case):
    def setUp(self):
        super().setUp()
        # A job in the background starts with SIGINT ignored, which the command would inherit.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        self.proofs = self.write("proofs.ll", valid("_a") + endless("_b") + valid("_c"))

    def start(self, *arguments):
        """The command, and its worker once that is deep in the endless pair."""
        command = subprocess.Popen(
            [SELCHECK, self.proofs, "--jobs=1", "--format=json", *arguments],
            cwd=self.directory,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self.addCleanup(command.communicate)
        self.addCleanup(command.kill)

        def busy_worker():
            for pid in filter(str.isdigit, os.listdir("/proc")):
                state = state_of(pid)
                if state and int(state[1]) == command.pid and int(state[11]) >= 10:
                    return int(pid)
            return None

        return command, wait_until(busy_worker)

    def assert_costs_one_pair(self, report, verdict, reason):
        self.assertIn(reason, report["results"][1]["reason"])
        self.assertEqual(
            verdicts(report), {"src_a": "valid", "src_b": verdict, "src_c": "valid"}
        )

    def test_a_time_out(self):
        self.assert_costs_one_pair(
            self.report(3, self.proofs, "--timeout=0.5"), "unknown", "time"
        )

    def test_a_killed_worker(self):
        command, worker = self.start("--timeout=100", "--allow=unknown")
        os.kill(worker, signal.SIGKILL)
        self.assert_costs_one_pair(json.load(command.stdout), "error", "signal 9")
        self.assertEqual(command.wait(), 2)

    def test_a_worker_that_hangs(self):
        command, worker = self.start("--timeout=2")
        os.kill(worker, signal.SIGSTOP)
        self.assert_costs_one_pair(
            json.load(command.stdout), "unknown", "the worker was stopped"
        )
        self.assertEqual(command.wait(), 3)

    def test_exhausted_memory(self):
        result = self.result(
            3, self.proofs, "--func=src_b", "--timeout=100", "--memory=25"
        )
        self.assertIn("memory ran out", result["reason"])

    def test_a_signal_leaves_no_process_and_no_report(self):
        for number in [signal.SIGINT, signal.SIGTERM, signal.SIGKILL]:
            command, worker = self.start("--timeout=100", "--output=report.json")
            command.send_signal(number)
            self.assertEqual(command.wait(), -number)
            wait_until(lambda pid=worker: state_of(pid)[:1] in ([], ["Z"]))
            self.assertEqual(os.listdir(self.directory), [self.proofs])


class ManyProofs(Case):
    def setUp(self):
        super().setUp()
        for name, count in [("a", 150), ("b", 1), ("sub/c", 49)]:
            proofs = [
                (invalid if n % 40 == 7 else valid)(f"_{n}") for n in range(count)
            ]
            self.write(f"proofs/{name}.ll", "".join(proofs))

    def shards(self, count, *arguments):
        names = [f"{index}.json" for index in range(1, count + 1)]
        for index, name in enumerate(names, 1):
            line = f"selcheck $@ --shard={index}/{count} --format=json --output={name}; test $? -le 1"
            self.execute(0, "sh", "-c", line, "sh", *arguments)
        return names

    def test_jobs_change_nothing(self):
        one, many = (timeless(self.report(1, "proofs", f"--jobs={n}")) for n in (1, 5))
        self.assertEqual(len(one["results"]), 200)
        self.assertEqual(one, many)

    def test_four_merged_shards_equal_one_run(self):
        names = self.shards(4, "proofs")
        for name in names:
            self.assertIn(len(json.loads(self.read(name))["results"]), range(35, 66))
        merged = self.report(1, "merge", *reversed(names))
        self.assertEqual(timeless(merged), timeless(self.report(1, "proofs")))

    def test_a_rewrite_keeps_its_shard_when_others_come(self):
        def first_shard():
            return set(
                verdicts(json.loads(self.read(self.shards(3, "proofs/a.ll")[0])))
            )

        before = first_shard()
        self.write("proofs/a.ll", valid("_new") + self.read("proofs/a.ll"))
        self.assertEqual(first_shard() - {"src_new"}, before)

    def test_merge_refuses_what_is_not_one_whole_run(self):
        one, two, three = self.shards(3, "proofs/b.ll")
        self.report(0, "merge", one, two, three)
        self.refused("shard 2/3 is missing", "merge", one, three)
        self.refused("shard 1 is given twice", "merge", one, one, two, three)
        self.refused(
            "not whole JSON",
            "merge",
            one,
            two,
            self.write("cut.json", self.read(three)[:50]),
        )
        self.refused("not a report", "merge", self.write("other.json", "[]"))
        other = self.write("other.ll", valid("_other"))
        for message, *arguments in [
            ("other inputs", other, "--shard=3/3"),
            ("one of 4 shards", "proofs/b.ll", "--shard=3/4"),
            ("another --allow", "proofs/b.ll", "--shard=3/3", "--allow=unknown"),
            ("whole reports", "proofs/b.ll"),
        ]:
            self.selcheck(0, *arguments, "--format=json", f"--output={three}")
            self.refused(message, "merge", one, two, three)

    def test_the_recipe_for_gnu_parallel(self):
        self.write("it's {} $HOME/a.ll", self.read("proofs/a.ll"))
        arguments = ["rules", "proofs", "it's {} $HOME"]
        done = self.execute(1, SOURCES / "docs/ci/parallel", "3", *arguments)
        self.assertEqual(done.stdout, self.selcheck(1, *arguments).stdout)


if __name__ == "__main__":
    unittest.main()
