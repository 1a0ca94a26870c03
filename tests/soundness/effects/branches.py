"""Random pairs whose few accesses and calls are spread over many paths.

The other pairs have little control flow. These have up to eight blocks, with switches, joins of
several paths and at times a loop. The target has a step changed, sunk, hoisted or dropped, or a
jump threaded, so that it often agrees with the source on all paths but one.
"""

from copy import deepcopy
from dataclasses import dataclass
from random import Random

NUMBERS = ["%x", "%y", "0", "1", "2"]
POINTERS = ["%p", "%p", "%q", "%a", "%next"]
CONDITIONS = {
    "%x0": "icmp eq i8 %x, 0",
    "%x1": "icmp eq i8 %x, 1",
    "%y1": "icmp ne i8 %y, 1",
    "%xy": "icmp eq i8 %x, %y",
    "%pq": "icmp eq ptr %p, %q",
    "%pn": "icmp ne ptr %p, null",
}
TESTS = ["%c", "%d", *CONDITIONS]
# Each with its weight. `$` makes a name that is the step's own.
STEPS = {
    "store i8 {number}, ptr {to}": 11,
    "$v = load i8, ptr {of}; store i8 $v, ptr {to}": 4,
    "$v = load i8, ptr {to}; $w = add i8 $v, 1; store i8 $w, ptr {to}": 1,
    "$v = load i8, ptr {to}; $w = select i1 {test}, i8 {number}, i8 $v; store i8 $w, ptr {to}": 1,
    "$v = udiv i8 9, {number}; store i8 $v, ptr {to}": 1,
    "call void @tick()": 0.5,
    "call void @tick() memory(read)": 0.5,
    "call void @use(ptr {to})": 0.5,
}
PARTS = {"number": NUMBERS, "to": POINTERS, "of": POINTERS, "test": TESTS}
AGAIN = "$more"


@dataclass
class Block:
    steps: list
    # A branch has a test and two successors, and a switch has a number and a case for all but one.
    subject: str
    successors: list
    cases: list


@dataclass
class Style:
    steps: dict
    # A name, or the lines that compute `$t`.
    tests: list
    loop_share: float
    prologue: list


PLAIN = Style(STEPS, TESTS, 0.25, [])


def random_step(random, style):
    form = random.choices(list(style.steps), style.steps.values())[0]
    return {"form": form} | {part: random.choice(values) for part, values in PARTS.items()}


def random_block(random, style, index, count):
    steps = [random_step(random, style) for _ in range(random.choice([0, 0, 1, 1, 2] if index else [1, 2]))]
    if index == count - 1:
        return Block(steps, random.choice([*POINTERS, ""]), [], [])
    ways = random.choice([1, 1, 2, 2, 2, 3, 4] if index else [2, 3, 4])
    later = [*range(index + 1, count), count - 1]
    successors = [index + 1, *random.choices(later, k=ways - 1)]
    random.shuffle(successors)
    if ways <= 2:
        return Block(steps, random.choice(style.tests), successors, [])
    return Block(steps, random.choice(NUMBERS[:2]), successors, random.sample(range(4), ways - 1))


def random_blocks(random, style):
    count = random.randint(4, 8)
    blocks = [random_block(random, style, index, count) for index in range(count)]
    if random.random() < style.loop_share:
        latch = random.randint(1, count - 2)
        blocks[latch] = Block(blocks[latch].steps, AGAIN, [random.randint(1, latch), latch + 1], [])
    return blocks


def change_step(random, style, blocks, index):
    steps = blocks[index].steps
    step = steps.pop(at := random.randrange(len(steps)))
    way = random.choices(["alter", "sink", "hoist", "move", "drop"], [8, 3, 3, 1, 1])[0]
    if way == "alter":
        part = random.choice(["number", "number", *step])
        steps.insert(at, step | {part: random_step(random, style)[part]})
    elif way == "move":
        steps = random.choice(blocks).steps
        steps.insert(random.randint(0, len(steps)), step)
    for other, block in enumerate(blocks):
        if way == "sink" and other in blocks[index].successors and random.random() < 0.9:
            block.steps.insert(0, step)
        elif way == "hoist" and index in block.successors and random.random() < 0.9:
            block.steps.append(step)


def change_jump(random, style, blocks, index):
    block = blocks[index]
    if not block.successors or block.subject == AGAIN:
        return
    if len(block.successors) == 1:
        threaded = deepcopy(blocks[block.successors[0]])
        threaded.steps[:0] = block.steps
        blocks[index] = threaded
    elif block.cases:
        random.shuffle(block.cases)
    elif random.random() < 0.5:
        block.subject = random.choice(style.tests)
    else:
        block.successors.pop(random.randrange(2))


def rewritten(random, style, blocks):
    blocks = deepcopy(blocks)
    for _ in range(random.choice([1, 1, 2, 3])):
        busy = [index for index, block in enumerate(blocks) if block.steps]
        if busy and random.random() < 0.85:
            change_step(random, style, blocks, random.choice(busy))
        else:
            change_jump(random, style, blocks, random.randrange(len(blocks)))
    return blocks


def terminator(block):
    labels = [f"label %b{successor}" for successor in block.successors]
    if not labels:
        return f"$r = load i8, ptr {block.subject}; ret i8 $r" if block.subject else "ret i8 0"
    if block.cases:
        cases = " ".join(f"i8 {case}, {to}" for case, to in zip(block.cases, labels[1:], strict=True))
        return f"switch i8 {block.subject}, {labels[0]} [{cases}]"
    if len(labels) == 1:
        return f"br {labels[0]}"
    asks = f"{AGAIN} = call i1 @test() nounwind willreturn memory(inaccessiblemem: readwrite); "
    if " " in block.subject:
        return f"{block.subject}; br i1 $t, {', '.join(labels)}"
    return (asks if block.subject == AGAIN else "") + f"br i1 {block.subject}, {', '.join(labels)}"


def text_of(name, parameters, style, blocks):
    lines = [f"define i8 @{name}({parameters}) {{", "%a = alloca i8", *style.prologue, "store i8 7, ptr %a"]
    lines += ["%next = getelementptr i8, ptr %p, i64 1"]
    lines += [f"{test} = {comparison}" for test, comparison in CONDITIONS.items()] + ["br label %b0"]
    for index, block in enumerate(blocks):
        lines.append(f"b{index}:")
        texts = [step["form"].format_map(step) for step in block.steps] + [terminator(block)]
        for at, text in enumerate(texts):
            lines += text.replace("$", f"%s{index}.{at}.").split("; ")
    return "\n".join(lines) + "\n}\n"


def random_parameters(random):
    promise = random.choice(["", "", "dereferenceable(2)", "noalias"])
    defined = random.choice(["noundef", "noundef", ""])
    return f"ptr {promise} %p, ptr %q, i8 {defined} %x, i8 noundef %y, i1 {defined} %c, i1 %d"


def pairs_of(seed, count):
    """Each as the text of @src.NAME and @tgt.NAME."""
    random, pairs = Random(seed), []
    while len(pairs) < count:
        source = random_blocks(random, PLAIN)
        target = rewritten(random, PLAIN, source)
        if random.random() < 0.25:
            source, target = target, source
        parameters = random_parameters(random)
        name = f"{seed}.{len(pairs)}"
        ours, theirs = text_of("F", parameters, PLAIN, source), text_of("F", parameters, PLAIN, target)
        if ours != theirs:
            pairs.append(ours.replace("@F(", f"@src.{name}(") + theirs.replace("@F(", f"@tgt.{name}("))
    return pairs
