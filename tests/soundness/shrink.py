"""Cuts a pair down to what a disagreement needs."""

import re

from slips import ATTRIBUTE, FLAG, TYPE, VALUE

REMOVABLE = re.compile(rf" {FLAG}\b|{ATTRIBUTE} |^  (?:store|call void) .*\n", re.MULTILINE)


def typed_values(text):
    """Most of the operands and parameters in the text, each with its type."""
    found = re.findall(rf"({TYPE}) (?:{ATTRIBUTE} |align \d )*(?!to |x |@llvm)({VALUE})", text)
    found += re.findall(rf"({TYPE}) {VALUE}, ({VALUE})$", text, re.MULTILINE)
    for type_, edges in re.findall(rf"phi.*?({TYPE}) (\[.*)", text):
        found += [(type_, value) for value in re.findall(rf"\[ ({VALUE}),", edges)]
    return found


def smaller(function):
    """Functions with one thing less. Some are not well formed."""
    for match in REMOVABLE.finditer(function):
        yield function[: match.start()] + function[match.end() :]
    head, body = function.split("\n", 1)
    types = {value: type_ for type_, value in typed_values(body)}
    for match in re.finditer(r"^  (%[\w.]+) = (.*)\n", body, re.MULTILINE):
        rest = body[: match.start()] + body[match.end() :]
        wanted = types.get(match[1])
        alike = [value for type_, value in typed_values(f"{match[2]}\n{head}") if type_ == wanted]
        for value in dict.fromkeys([*alike, "zeroinitializer"]):
            yield head + "\n" + re.sub(rf"{re.escape(match[1])}(?![\w.])", value, rest)


def smaller_pairs(pair):
    sources, targets = list(smaller(pair.source)), list(smaller(pair.target))
    yield from (pair._replace(source=source) for source in sources)
    yield from (pair._replace(target=target) for target in targets)
    # A part that both have must often go from both at once.
    for source in sources:
        added = set(source.splitlines()) - set(pair.source.splitlines())
        for target in targets:
            if added & (set(target.splitlines()) - set(pair.target.splitlines())):
                yield pair._replace(source=source, target=target)


def shrink(pair, still_disagrees):
    while found := next(filter(still_disagrees, smaller_pairs(pair)), None):
        pair = found
    return pair
