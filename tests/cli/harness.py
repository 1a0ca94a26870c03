"""What the tests of the command share: a scratch directory, and a few small rewrites."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

SELCHECK = str(Path(os.environ["SELCHECK"]).resolve())
SOURCES = Path(__file__).resolve().parents[2]
LLVM = Path(os.environ.get("LLVM_BINDIR", "/usr/lib/llvm-22/bin"))


def function(name, signature, *body):
    result, parameters = signature.split("(", 1)
    lines = "".join(f"  {line}\n" for line in body)
    return f"define {result} @{name}({parameters} {{\n{lines}}}\n"


def logical_or(name):
    return function(
        name, "i1(i1 %x, i1 %y)", "%r = select i1 %x, i1 true, i1 %y", "ret i1 %r"
    )


def plain_or(name):
    return function(name, "i1(i1 %x, i1 %y)", "%r = or i1 %x, %y", "ret i1 %r")


def valid(suffix=""):
    return plain_or(f"src{suffix}") + logical_or(f"tgt{suffix}")


def invalid(suffix=""):
    """The fault is on its sixth line."""
    return logical_or(f"src{suffix}") + plain_or(f"tgt{suffix}")


def undef_only(suffix=""):
    source = function(f"src{suffix}", "i8(i8 %x)", "%r = shl i8 %x, 1", "ret i8 %r")
    return source + function(
        f"tgt{suffix}", "i8(i8 %x)", "%r = add i8 %x, %x", "ret i8 %r"
    )


def vacuous(suffix=""):
    source = function(f"src{suffix}", "i8(i8 %x)", "%r = udiv i8 %x, 0", "ret i8 %r")
    return source + function(f"tgt{suffix}", "i8(i8 %x)", "ret i8 7")


def unsupported(suffix=""):
    """Its type is past the reader's limit on width."""
    source = function(f"src{suffix}", "i100000(i100000 %x)", "ret i100000 %x")
    return source + function(f"tgt{suffix}", "i100000(i100000 %x)", "ret i100000 0")


def endless(suffix=""):
    """To refute it is to factor a product of two large primes, whose bits have no pattern."""
    product = 0x522657CE4DABB4817253EDC618187993 * 0x59681FEEA123F50190F5380E12B2A415
    signature = "i1(i128 noundef %x, i128 noundef %y)"
    return function(f"src{suffix}", signature, "ret i1 false") + function(
        f"tgt{suffix}",
        signature,
        "%a = zext i128 %x to i256",
        "%b = zext i128 %y to i256",
        "%p = mul i256 %a, %b",
        f"%r = icmp eq i256 %p, {product}",
        "ret i1 %r",
    )


def verdicts(report):
    return {result["name"]: result["verdict"] for result in report["results"]}


def timeless(report):
    return {
        **report,
        "results": [{**result, "seconds": 0} for result in report["results"]],
    }


class Case(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="selcheck test ")
        self.addCleanup(scratch.cleanup)
        self.directory = Path(scratch.name)
        self.environment = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("GIT_") and name != "NO_COLOR"
        }
        self.environment["PATH"] = f"{Path(SELCHECK).parent}:{os.environ['PATH']}"
        self.environment["HOME"] = scratch.name

    def write(self, name, contents):
        path = self.directory / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        return name

    def script(self, name, text):
        path = self.directory / self.write(name, f"#!/bin/sh\n{text}\n")
        path.chmod(0o755)
        return str(path)

    def printer(self, name, *dumps, output=""):
        """An optimizer that prints these dumps, each a pass and a module."""
        text = "".join(f"*** IR Dump {banner} ***\n{module}" for banner, module in dumps)
        self.write(f"{name}.dumps", text)
        self.write(f"{name}.output", f"; ModuleID = 'a'\n{output}")
        return "--opt=" + self.script(name, f"cat {name}.dumps >&2; cat {name}.output")

    def read(self, name):
        return (self.directory / name).read_text()

    def execute(self, status, *command, cwd=".", **options):
        if "input" not in options:
            options["stdin"] = subprocess.DEVNULL
        options.setdefault("stdout", subprocess.PIPE)
        done = subprocess.run(
            command,
            cwd=self.directory / cwd,
            env=self.environment,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            check=False,
            **options,
        )
        self.assertEqual(
            done.returncode, status, f"{command}\n{done.stdout}\n{done.stderr}"
        )
        return done

    def selcheck(self, status, *arguments, **options):
        return self.execute(status, SELCHECK, *arguments, **options)

    def report(self, status, *arguments, **options):
        report = json.loads(
            self.selcheck(status, *arguments, "--format=json", **options).stdout
        )
        self.assertEqual(report["status"], status)
        return report

    def result(self, status, *arguments, **options):
        (result,) = self.report(status, *arguments, **options)["results"]
        return result

    def refused(self, message, *arguments, **options):
        self.assertIn(message, self.selcheck(2, *arguments, **options).stderr)
