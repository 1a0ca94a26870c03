"""Small mistakes that an optimizer might make. Each leaves the function well formed, and some
leave it right."""

import re

import generate
from generate import Type

TYPE = r"(?:<\d x \w+>|\b(?:i\d+|half|float|double|ptr)\b)"
VALUE = r"(?:%[\w.]+|splat \([^)]*\)|<[^>]*>|[-+\w.@]+)"
FLAG = r"(?:nuw|nsw|exact|disjoint|nneg|samesign|nnan|ninf|nsz|inbounds|nusw)"
FLAGS = rf"(?: {FLAG})*"
ATTRIBUTE = r"(?:noundef|nonnull|(?:range|nofpclass|dereferenceable)\([^)]*\))"
SELECT = rf"select({FLAGS}) ({TYPE}) ({VALUE}), ({TYPE}) ({VALUE}), {TYPE} ({VALUE})$"
INFIX = rf"= (?!select)(\w+)({FLAGS}(?: [a-z]{{2,3}})?) ({TYPE}) ({VALUE}), ({VALUE})$"
# A line up to one of its operands, which can be replaced and have an instruction put before it.
OPERAND = (
    rf"^(?!.*(?:phi|define|lifetime)).*"
    rf"({TYPE}) (%[\w.]+)"
)
ALIKE = [
    generate.BITWISE + ["add", "sub"],
    ["shl", "lshr", "ashr"],
    generate.DIVISIONS,
    generate.FLOAT_ARITHMETIC,
    ["zext", "sext"],
    ["sitofp", "uitofp"],
    ["fptosi", "fptoui"],
]
ALIKE_INTRINSICS = [
    generate.EXTREMA,
    generate.SATURATING,
    generate.FLOAT_EXTREMA,
    generate.ROUNDINGS,
    ["ctlz", "cttz"],
    ["fshl", "fshr"],
    ["scmp", "ucmp"],
]
SLIPS = []


def slip(pattern, weight=1):
    """Registers a function that gives what replaces one match of the pattern, or None."""

    def register(rewrite):
        SLIPS.extend([(re.compile(pattern, re.MULTILINE), rewrite)] * weight)
        return rewrite

    return register


def fresh(match):
    return f"%s{match.string.count('%s')}"


def with_group(match, group, text):
    return (
        match.string[match.start() : match.start(group)]
        + text
        + match.string[match.end(group) : match.end()]
    )


@slip(rf"= ({'|'.join(generate.INTEGER_FLAGS)})\b{FLAGS}", 5)
def add_flag(random, match):
    flag = random.choice(generate.INTEGER_FLAGS[match[1]])
    return None if flag in match[0] else f"{match[0]} {flag}"


@slip(
    r"= (f(?:add|sub|mul|div|rem|neg|cmp)|(?:select|phi|call)(?=.*(?:half|float|double)>? [%\[@]))(?!.*fpclass\.)",
    4,
)
def add_float_flag(random, match):
    return f"{match[0]} {random.choice(generate.FLOAT_FLAGS)}"


@slip(rf" {FLAG}\b(?! [np](?:norm|sub|zero)|\))")
def drop_flag(_random, _match):
    return ""


@slip(rf"freeze ({TYPE}) ({VALUE})$", 6)
def drop_freeze(_random, match):
    return f"bitcast {match[1]} {match[2]} to {match[1]}"


@slip(OPERAND, 2)
def add_freeze(_random, match):
    name = fresh(match)
    return f"  {name} = freeze {match[1]} {match[2]}\n{with_group(match, 2, name)}"


@slip(OPERAND, 3)
def duplicate_use(random, match):
    """The same value unless it is undef, or poison where the selecting argument is."""
    name, type_, value = fresh(match), match[1], match[2]
    conditions = re.findall(r"[( ]i1 (?:noundef )?(%a\d)[,)]", match.string.partition("\n")[0]) + [
        "undef"
    ]
    options = [f"select i1 {random.choice(conditions)}, {type_} {value}, {type_} {value}"]
    if Type.parse(type_).is_integer:
        options += [f"{opcode} {type_} {value}, {value}" for opcode in ("and", "or")]
    return f"  {name} = {random.choice(options)}\n{with_group(match, 2, name)}"


@slip(OPERAND, 2)
def other_operand(random, match):
    head = match.string.partition("\n")[0]
    parameters = re.findall(rf"(?:\(|, ){match[1]} (?:{ATTRIBUTE} |align \d )*(%a\d)", head)
    return with_group(
        match, 2, random.choice([*parameters, generate.constant(random, Type.parse(match[1]))])
    )


@slip(
    rf"(?:(?<=\w> <)|(?<=, ))(?:i\d+|half|float|double) ([-+\w.]+)(?=(?:, \w+ [-+\w.]+)*>)|({TYPE}) (splat \((\w+ [^)]*)\)|zeroinitializer)",
    4,
)
def poison_lane(random, match):
    bad = random.choice(["poison", "poison", "undef"])
    if match[1]:
        return with_group(match, 1, bad)
    type_ = Type.parse(match[2])
    lanes = [match[4] or f"{type_.element} zeroinitializer"] * type_.lanes
    lanes[random.randrange(type_.lanes)] = f"{type_.element} {bad}"
    return f"{type_} <{', '.join(lanes)}>"


@slip(r"\b(poison|undef)\b", 2)
def swap_poison_and_undef(_random, match):
    return "undef" if match[1] == "poison" else "poison"


@slip(
    r"^  (?:ret|\S+ = (?:select.*|(?!getelementptr|extract|insert|alloca|load)\w+[^@\n]*?)) (i\d+) (?:%\S+, )?(-?\d+)$",
    3,
)
def nudge_constant(random, match):
    half = 1 << int(match[1][1:]) - 1
    return with_group(
        match, 2, str((int(match[2]) + random.choice([1, -1]) + half) % (2 * half) - half)
    )


@slip(SELECT, 6)
def select_to_logic(random, match):
    _, condition_type, condition, type_, yes, no = match.groups()
    if condition_type != type_:
        return None
    if "true" in yes or ("false" not in no and random.random() < 0.5):
        return f"or {type_} {condition}, {no}"
    return f"and {type_} {condition}, {yes}"


@slip(SELECT, 2)
def select_to_arm(random, match):
    return f"bitcast {match[4]} {match[random.choice([5, 6])]} to {match[4]}"


@slip(rf"\b(and|or)(?: disjoint)? (i1|<\d x i1>) ({VALUE}), ({VALUE})$", 2)
def logic_to_select(random, match):
    opcode, type_, *operands = match.groups()
    first, second = random.sample(operands, 2)
    true = "true" if type_ == "i1" else "splat (i1 true)"
    yes, no = (second, "zeroinitializer") if opcode == "and" else (true, second)
    return f"select {type_} {first}, {type_} {yes}, {type_} {no}"


@slip(INFIX)
def swap_operands(_random, match):
    return f"= {match[1]}{match[2]} {match[3]} {match[5]}, {match[4]}"


@slip(rf"(?<== )({'|'.join(word for words in ALIKE for word in words)}){FLAGS}(?= )", 2)
def similar_opcode(random, match):
    return random.choice(next(words for words in ALIKE if match[1] in words))


@slip(rf"([if])cmp{FLAGS} (\w+)", 3)
def other_predicate(random, match):
    return with_group(
        match,
        2,
        random.choice(generate.PREDICATES if match[1] == "i" else generate.FLOAT_PREDICATES),
    )


@slip(rf"@llvm\.({'|'.join(word for words in ALIKE_INTRINSICS for word in words)})\.", 2)
def similar_intrinsic(random, match):
    return f"@llvm.{random.choice(next(words for words in ALIKE_INTRINSICS if match[1] in words))}."


@slip(r"@llvm\.(?:abs|ctlz|cttz).*i1 (false)\)", 3)
def promise_more_of_intrinsic(_random, match):
    return with_group(match, 1, "true")


@slip(rf"(?<=[( ])({TYPE}) (%a\d)(?=.*{{$)|(?<=^define )({TYPE})", 3)
def add_attribute(random, match):
    attribute = generate.attribute(random, Type.parse(match[1] or match[3]))
    return f"{match[1]} {attribute} {match[2]}" if match[1] else f"{attribute} {match[3]}"


@slip(rf"{ATTRIBUTE} ")
def drop_attribute(_random, _match):
    return ""


@slip(r"^  (?:store|call void) .*\n", 3)
def drop_or_repeat_effect(random, match):
    return match[0] * random.choice([0, 0, 2])


@slip(r"(?<=, align )\d$", 2)
def raise_alignment(_random, match):
    return str(2 * int(match[0]))


@slip(
    r"^(  (?:(%[\w.]+) = (?!phi)|store|call).*\n)(  (?:store|call|\S+ = (?:load|call|.div|.rem)) .*\n)",
    4,
)
def reorder(_random, match):
    return None if match[2] and match[2] in match[3] else match[3] + match[1]


@slip(r"^(  br i1 .*\n)\n?([\w.]+:.*\n)(  (?:store|call|\S+ = (?!phi)).*\n)", 4)
def hoist(_random, match):
    """Only from a block that has no other way in, so that the operands are still there."""
    label = "%" + match[2].partition(":")[0]
    if len(re.findall(rf"label {label}\b(?!\.)", match.string)) != 1 or not re.search(
        rf"{label}\b(?!\.)", match[1]
    ):
        return None
    return match[3] + match[1] + match[2]


def slipped(random, function):
    """The function with one slip, or None if none applies."""
    for _ in range(24):
        pattern, rewrite = random.choice(SLIPS)
        matches = list(pattern.finditer(function))
        if not matches:
            continue
        match = random.choice(matches)
        text = rewrite(random, match)
        if text is not None and text != match[0]:
            return function[: match.start()] + text + function[match.end() :]
    return None
