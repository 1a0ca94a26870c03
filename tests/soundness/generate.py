"""Random select-heavy functions, written as opt prints them.

A function is grown from its result, so nothing in it is dead. Operands and constants are reused
often, as that is what an optimizer's patterns look for.
"""

import struct
from typing import NamedTuple

FLOAT_WIDTHS = {"half": 16, "float": 32, "double": 64}


class Type(NamedTuple):
    element: str
    lanes: int = 1

    def __str__(self):
        return self.element if self.lanes == 1 else f"<{self.lanes} x {self.element}>"

    @staticmethod
    def parse(text):
        words = text.strip("<>").split()
        return Type(words[-1], int(words[0]) if len(words) > 1 else 1)

    @property
    def is_float(self):
        return self.element in FLOAT_WIDTHS

    @property
    def is_integer(self):
        return self.element[0] == "i"

    @property
    def width(self):
        return int(self.element[1:]) if self.is_integer else FLOAT_WIDTHS.get(self.element, 64)

    @property
    def suffix(self):
        """As in the name of an intrinsic."""
        element = f"f{self.width}" if self.is_float else self.element
        return element if self.lanes == 1 else f"v{self.lanes}{element}"

    @property
    def fills_bytes(self):
        """No two of its lanes share a byte."""
        return self.lanes == 1 or self.width % 8 == 0

    @property
    def condition(self):
        return Type("i1", self.lanes)


BOOLEAN, POINTER = Type("i1"), Type("ptr")
INTEGER_FLAGS = {
    **dict.fromkeys(["add", "sub", "mul", "shl", "trunc"], ("nuw", "nsw")),
    **dict.fromkeys(["udiv", "sdiv", "lshr", "ashr"], ("exact",)),
    **dict.fromkeys(["zext", "uitofp"], ("nneg",)),
    "or": ("disjoint",),
    "icmp": ("samesign",),
    "getelementptr": ("inbounds", "nusw", "nuw"),
}
FLOAT_FLAGS = ("nnan", "ninf", "nsz")
BITWISE = ["and", "or", "xor"]
ARITHMETIC = ["add", "sub", "mul", "shl", "lshr", "ashr"]
DIVISIONS = ["udiv", "sdiv", "urem", "srem"]
FLOAT_ARITHMETIC = ["fadd", "fsub", "fmul", "fdiv"]
EXTREMA = ["smin", "smax", "umin", "umax"]
SATURATING = ["uadd.sat", "usub.sat", "sadd.sat", "ssub.sat", "ushl.sat", "sshl.sat"]
FLOAT_EXTREMA = ["minnum", "maxnum", "minimum", "maximum"]
ROUNDINGS = ["floor", "ceil", "round", "roundeven"]
PREDICATES = ["eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"]
FLOAT_PREDICATES = [
    order + relation for order in "ou" for relation in ("eq", "ne", "gt", "ge", "lt", "le")
] + ["ord", "uno"]
CLASSES = ["nan", "snan", "inf", "ninf", "zero", "nzero", "sub", "nan inf", "ninf nnorm nsub nzero"]


def number(random, element):
    if element == "ptr":
        return random.choice(["null", "@g", "@h"])
    if element in FLOAT_WIDTHS:
        value = random.choice([0.0, 0.0, 0.0, 1.0, 1.0, 2.0, 0.5, 3.0, 255.0, float("inf")])
        value = float("nan") if random.random() < 0.04 else value * random.choice([1, 1, -1])
        if element == "half":
            return "0xH" + struct.pack(">e", value).hex().upper()
        return "0x" + struct.pack(">d", value).hex().upper()
    width = int(element[1:])
    if width == 1:
        return random.choice(["true", "false"])
    half, power = 1 << width - 1, 1 << random.randrange(width)
    value = random.choice(
        [
            0,
            0,
            1,
            1,
            -1,
            -1,
            2,
            half,
            half - 1,
            power,
            power - 1,
            -power,
            width - 1,
            random.randrange(width),
            random.getrandbits(width),
        ]
    )
    return str((value + half) % (2 * half) - half)


def constant(random, type_):
    def lane(usual, odds):
        return random.choice(["poison", "undef"]) if random.random() < odds else usual

    first = number(random, type_.element)
    if type_.lanes == 1:
        return lane(first, 0.05)
    splat = random.random() < 0.7
    lanes = (
        lane(first if splat else number(random, type_.element), 0.1) for _ in range(type_.lanes)
    )
    return "<" + ", ".join(f"{type_.element} {value}" for value in lanes) + ">"


def attribute(random, type_):
    """Never two of a kind, as it is only given where there is none."""
    if random.random() < 0.5 or type_.element == "i1":
        return "noundef"
    if type_.is_float:
        return f"nofpclass({random.choice(CLASSES)})"
    if type_ == POINTER:
        return random.choice(
            ["nonnull", "align 4", "dereferenceable(2)", "align 8 dereferenceable(8)"]
        )
    low, high = number(random, type_.element), number(random, type_.element)
    return f"range({type_.element} {low}, {high})" if low != high else "noundef"


class Builder:
    def __init__(self, random, narrow):
        self.random = random
        widths = [1, 2, 2, 2, 3, 3, 4] if narrow else [8, 8, 8, 16, 32, 32, 64, 5, 13]
        self.has_memory = self.chance(0.2)
        self.has_calls = self.chance(0.4 if self.has_memory else 0.1)
        self.has_branches, has_floats = self.chance(0.25), self.chance(0.05 if narrow else 0.4)
        lanes = random.choice([2, 2, 2, 2, 3, 4]) if self.chance(0.25) else 1
        if narrow and lanes > 1:
            widths = [1, 2]
        self.integers = [f"i{random.choice(widths)}" for _ in range(2)]
        self.floats = random.sample(list(FLOAT_WIDTHS), 2) if has_floats else []
        self.main = Type((self.floats or self.integers)[0], lanes)
        self.parameters, self.known, self.lines, self.allocas = [], [], [], []
        self.block, self.names, self.budget = "entry", 0, random.randint(2, 8)

    def chance(self, odds):
        return self.random.random() < odds

    def name(self, prefix):
        self.names += 1
        return f"{prefix}{self.names}"

    def emit(self, type_, text):
        name = self.name("%v")
        self.lines.append(f"  {name} = {text}")
        self.known.append((type_, name))
        return name

    def flagged(self, opcode, type_):
        flags = FLOAT_FLAGS if type_.is_float else INTEGER_FLAGS.get(opcode, ())
        return " ".join([opcode, *(flag for flag in flags if self.chance(0.2))])

    def integer_type(self, lanes):
        return Type(self.integers[self.chance(0.25)], lanes)

    def value(self, type_, odds_of_constant=0.1):
        if self.chance(odds_of_constant):
            return self.constant(type_)
        if self.budget > 0 and self.chance(0.7 if type_.element == "i1" else 0.5):
            return self.instruction(type_)
        known = [name for its_type, name in self.known + self.parameters if its_type == type_]
        if len(self.parameters) < 4 and self.chance(0.4 ** len(known)):
            self.parameters.append((type_, f"%a{len(self.parameters)}"))
            return self.parameters[-1][1]
        return self.random.choice(known) if known else self.constant(type_)

    def constant(self, type_):
        text = constant(self.random, type_)
        self.known.append((type_, text))
        return text

    def typed(self, type_, odds_of_constant=0.1):
        return f"{type_} {self.value(type_, odds_of_constant)}"

    def instruction(self, type_):
        self.budget -= 1
        if self.chance(0.45 if self.has_memory else 0.25):
            self.statement()
        makers = [self.select] * 6 + [self.freeze]
        if type_ == POINTER:
            makers += [self.offset] * 4 + [self.local] * 3 + [self.load]
            return self.random.choice(makers + [self.branches] * self.has_branches)(type_)
        if type_.is_float:
            makers += [self.float_binary] * 4 + [self.float_intrinsic] * 3 + [self.float_cast]
        elif type_.width == 1:
            makers = [self.compare] * 12 + [self.binary] * 3 + [self.cast] + makers[2:]
        else:
            makers += [self.binary] * 9 + [self.intrinsic, self.cast] * 2
        if self.main.lanes > 1:
            makers += [self.rearrange] * 3 if type_.lanes > 1 else [self.from_vector] * 8
        if self.has_branches:
            makers += [self.branches] * 5 + [self.loop]
        if self.has_calls:
            makers += [self.call] * 2
        if self.has_memory and type_.fills_bytes:
            makers += [self.load] * 6
        return self.random.choice(makers)(type_)

    def statement(self):
        if self.has_memory and self.chance(0.7):
            text = self.write()
        elif self.has_calls:
            type_ = POINTER if self.has_memory and self.chance(0.6) else self.main
            text = f"call void @use.{type_.suffix}({self.typed(type_)})"
        elif self.chance(0.1):
            text = f"call void @llvm.assume({self.typed(BOOLEAN, 0)})"
        else:
            return
        self.lines.append(f"  {text}")

    def write(self):
        size = f"i64 {self.random.choice([1, 2, 3, 4, 8])}, i1 false"
        if self.chance(0.1):
            name = self.random.choice(["memcpy", "memmove"])
            return f"call void @llvm.{name}.p0.p0.i64({self.pointer()}, {self.pointer()}, {size})"
        if self.chance(0.05) or not self.main.fills_bytes:
            return f"call void @llvm.memset.p0.i64({self.pointer()}, {self.typed(Type('i8'), 0.7)}, {size})"
        if self.allocas and self.chance(0.1):
            marker = self.random.choice(["start", "end"])
            return f"call void @llvm.lifetime.{marker}.p0(ptr {self.random.choice(self.allocas).split()[0]})"
        if self.has_calls and self.chance(0.2):
            return f"call void @write.{self.main.suffix}({self.typed(self.main)}, {self.pointer()})"
        return f"store {self.typed(POINTER if self.chance(0.1) else self.main)}, {self.address()}"

    def select(self, type_):
        condition = self.typed(BOOLEAN if self.chance(0.15) else type_.condition, 0.02)
        arms = f"{self.typed(type_, 0.25)}, {self.typed(type_, 0.25)}"
        return self.emit(type_, f"{self.flagged('select', type_)} {condition}, {arms}")

    def freeze(self, type_):
        return self.emit(type_, f"freeze {self.typed(type_, 0.05)}")

    def infix(self, opcode, type_, result=None):
        operands = f"{self.typed(type_, 0.05)}, {self.value(type_, 0.45)}"
        first, *predicate = opcode.split()
        return self.emit(
            result or type_, " ".join([self.flagged(first, type_), *predicate, operands])
        )

    def binary(self, type_):
        others = ARITHMETIC * 2 + DIVISIONS + ["add", "sub"] if type_.width > 1 else ["add"]
        return self.infix(self.random.choice(BITWISE * 3 + others), type_)

    def float_binary(self, type_):
        if self.chance(0.2):
            return self.emit(type_, f"{self.flagged('fneg', type_)} {self.typed(type_, 0)}")
        return self.infix(
            "frem" if self.chance(0.02) else self.random.choice(FLOAT_ARITHMETIC), type_
        )

    def compare(self, type_):
        if self.floats and self.chance(0.8):
            operand = Type(self.floats[0], type_.lanes)
            if self.chance(0.1):
                mask = self.random.choice([3, 96, 516, 504, 60, self.random.getrandbits(10)])
                return self.call_intrinsic(
                    type_, f"is.fpclass.{operand.suffix}", self.typed(operand, 0), f"i32 {mask}"
                )
            return self.infix("fcmp " + self.random.choice(FLOAT_PREDICATES), operand, type_)
        operand = self.integer_type(type_.lanes)
        if self.has_memory and type_.lanes == 1 and self.chance(0.25):
            operand = POINTER
        if operand != POINTER and self.chance(0.06):
            return self.overflow(operand, 1)
        return self.infix("icmp " + self.random.choice(PREDICATES + ["eq", "ne"]), operand, type_)

    def call_intrinsic(self, type_, name, *arguments):
        return self.emit(
            type_, f"{self.flagged('call', type_)} {type_} @llvm.{name}({', '.join(arguments)})"
        )

    def overflow(self, type_, field):
        name = self.random.choice("su") + self.random.choice(["add", "sub", "mul"])
        both = f"{{ {type_}, {type_.condition} }}"
        arguments = f"{self.typed(type_)}, {self.typed(type_, 0.4)}"
        pair = self.emit(
            None, f"call {both} @llvm.{name}.with.overflow.{type_.suffix}({arguments})"
        )
        fields = [
            self.emit(of, f"extractvalue {both} {pair}, {index}")
            for index, of in enumerate([type_, type_.condition])
        ]
        return fields[field]

    def intrinsic(self, type_):
        name = self.random.choice(
            EXTREMA * 2
            + SATURATING
            + [
                "abs",
                "abs",
                "ctlz",
                "cttz",
                "ctpop",
                "bitreverse",
                "fshl",
                "fshr",
                "scmp",
                "ucmp",
                "overflow",
            ]
        )
        if name == "overflow":
            return self.overflow(type_, 0)
        arguments, suffix = [self.typed(type_, 0.03)], type_.suffix
        if name in ("abs", "ctlz", "cttz"):
            arguments.append("i1 " + number(self.random, "i1"))
        elif name in ("ctpop", "bitreverse"):
            name = "bswap" if type_.width % 16 == 0 and self.chance(0.4) else name
        else:
            arguments += [self.typed(type_, 0.4) for _ in range(2 if name.startswith("fsh") else 1)]
            suffix += f".{suffix}" if name.endswith("cmp") else ""
        return self.call_intrinsic(type_, f"{name}.{suffix}", *arguments)

    def float_intrinsic(self, type_):
        binary = FLOAT_EXTREMA + ["copysign"] * 2
        name = self.random.choice(binary + ROUNDINGS + ["fabs"] * 5 + ["sqrt"])
        arguments = [self.typed(type_, 0.03)] + ([self.typed(type_, 0.4)] if name in binary else [])
        return self.call_intrinsic(type_, f"{name}.{type_.suffix}", *arguments)

    def convert(self, opcode, source, type_):
        opcode = self.flagged(opcode, source) if opcode in INTEGER_FLAGS else opcode
        return self.emit(type_, f"{opcode} {self.typed(source, 0)} to {type_}")

    def cast(self, type_):
        source = Type(self.random.choice(self.integers + self.floats[:1] + ["i1"]), type_.lanes)
        if source.is_float:
            same_size = ["bitcast"] * 2 if source.width == type_.width else []
            return self.convert(self.random.choice(["fptosi", "fptoui", *same_size]), source, type_)
        if source.width == type_.width:
            return self.binary(type_)
        widening = self.random.choice(["zext", "sext"])
        return self.convert(widening if source.width < type_.width else "trunc", source, type_)

    def float_cast(self, type_):
        opcode = self.random.choice(["sitofp", "uitofp", "bitcast", "resize"])
        source = self.integer_type(type_.lanes)
        if opcode == "bitcast":
            source = Type(f"i{type_.width}", type_.lanes)
        elif opcode == "resize":
            source = Type(self.floats[type_.element == self.floats[0]], type_.lanes)
            opcode = "fpext" if source.width < type_.width else "fptrunc"
        return self.convert(opcode, source, type_)

    def index(self, lanes):
        return (
            self.typed(Type("i2"), 0)
            if self.chance(0.15)
            else f"i32 {self.random.randrange(lanes)}"
        )

    def rearrange(self, type_):
        lanes, bits = type_.lanes, type_.lanes * type_.width
        if bits <= 64 and self.chance(0.15):
            return self.convert("bitcast", Type(f"i{bits}"), type_)
        if self.chance(0.35):
            vector, lane = self.typed(type_, 0.3), self.typed(Type(type_.element))
            return self.emit(type_, f"insertelement {vector}, {lane}, {self.index(lanes)}")
        in_place = self.chance(0.4)
        mask = [
            lane + lanes * self.chance(0.5) if in_place else self.random.randrange(2 * lanes)
            for lane in range(lanes)
        ]
        mask = ", ".join(f"i32 {'poison' if self.chance(0.1) else lane}" for lane in mask)
        return self.emit(
            type_,
            f"shufflevector {self.typed(type_, 0)}, {self.typed(type_, 0.3)}, <{lanes} x i32> <{mask}>",
        )

    def from_vector(self, type_):
        lanes = self.main.lanes
        vector = Type(type_.element, lanes)
        if type_.width % lanes == 0 and self.chance(0.3):
            return self.convert("bitcast", Type(f"i{type_.width // lanes}", lanes), type_)
        if type_.is_integer and self.chance(0.4):
            name = self.random.choice(BITWISE + EXTREMA + ["add", "mul"])
            return self.call_intrinsic(
                type_, f"vector.reduce.{name}.{vector.suffix}", self.typed(vector, 0)
            )
        return self.emit(type_, f"extractelement {self.typed(vector, 0)}, {self.index(lanes)}")

    def start(self, block):
        self.lines.append(f"{block}:")
        self.block = block

    def branches(self, type_):
        arms, join, incoming = [self.name("b"), self.name("b")], self.name("b"), []
        switched = Type(self.integers[0])
        if switched.width > 1 and self.chance(0.25):
            arms.append(self.name("b"))
            cases = sorted({number(self.random, switched.element) for _ in range(3)})
            table = "".join(
                f" {switched} {case}, label %{arms[1 + at % 2]}" for at, case in enumerate(cases)
            )
            self.lines.append(f"  switch {self.typed(switched, 0)}, label %{arms[0]} [{table} ]")
        else:
            self.lines.append(f"  br {self.typed(BOOLEAN, 0)}, label %{arms[0]}, label %{arms[1]}")
        dominating = len(self.known)
        for arm in arms:
            self.start(arm)
            if self.chance(0.4):
                self.statement()
            if incoming and self.chance(0.05):
                self.lines.append("  unreachable")
            else:
                incoming.append(f"[ {self.value(type_, 0.25)}, %{self.block} ]")
                self.lines.append(f"  br label %{join}")
            del self.known[dominating:]
        self.start(join)
        return self.emit(type_, f"{self.flagged('phi', type_)} {type_} {', '.join(incoming)}")

    def loop(self, type_):
        """It counts up to a bound, which is reached in at most eight turns."""
        first, counter = self.value(type_, 0.3), Type(self.random.choice(["i2", "i3"]))
        bound = self.value(counter, 0.5)
        before, header, after = self.block, self.name("b"), self.name("b")
        self.lines.append(f"  br label %{header}")
        self.start(header)
        phis = len(self.lines)
        self.emit(type_, f"phi {type_} [ {first}, %{before} ]")
        count = self.emit(counter, f"phi {counter} [ 0, %{before} ]")
        last = self.instruction(type_)
        following = self.emit(counter, f"add {counter} {count}, 1")
        done = self.emit(BOOLEAN, f"icmp eq {counter} {following}, {bound}")
        self.lines[phis] += f", [ {last}, %{self.block} ]"
        self.lines[phis + 1] += f", [ {following}, %{self.block} ]"
        self.lines.append(f"  br i1 {done}, label %{after}, label %{header}")
        self.start(after)
        return last

    def call(self, type_):
        if self.has_memory and self.chance(0.5):
            return self.emit(type_, f"call {type_} @read.{type_.suffix}({self.pointer()})")
        if self.chance(0.5):
            return self.emit(type_, f"call {type_} @get.{type_.suffix}()")
        return self.emit(type_, f"call {type_} @pure.{type_.suffix}({self.typed(type_)})")

    def pointer(self):
        known = [name for type_, name in self.known if type_ == POINTER and name != "null"]
        if known and self.chance(0.5):
            return f"ptr {self.random.choice(known)}"
        return f"ptr {self.local(POINTER) if self.chance(0.25) else self.value(POINTER, 0.15)}"

    def address(self):
        return f"{self.pointer()}, align {self.random.choice([1, 1, 1, 2, 4])}"

    def load(self, type_):
        return self.emit(type_, f"load {type_}, {self.address()}")

    def offset(self, type_):
        index = f"i64 {self.random.choice([0, 1, 1, 2, 4, -1])}"
        index = self.typed(self.integer_type(1), 0) if self.chance(0.3) else index
        element = self.random.choice(["i8", "i8", "i16", "i32"])
        return self.emit(
            type_, f"{self.flagged('getelementptr', type_)} {element}, {self.typed(type_)}, {index}"
        )

    def local(self, type_):
        name = self.name("%v")
        self.allocas.append(f"  {name} = alloca {self.main}, align 4")
        self.known.append((type_, name))
        if self.main.fills_bytes and self.chance(0.7):
            self.lines.append(f"  store {self.typed(self.main)}, ptr {name}, align 4")
        return name

    def function(self):
        others = [self.main.condition, self.integer_type(self.main.lanes), Type(self.main.element)]
        type_ = self.random.choice([self.main] * 5 + others + [POINTER] * self.has_memory)
        result = self.select(type_) if self.chance(0.4) else self.instruction(type_)
        if self.chance(0.3):
            self.statement()

        def promise(of, odds):
            return attribute(self.random, of) + " " if self.chance(odds) else ""

        parameters = ", ".join(f"{of} {promise(of, 0.2)}{name}" for of, name in self.parameters)
        head = f"define {promise(type_, 0.06)}{type_} @f({parameters}) {{"
        return "\n".join(
            [head, "entry:", *self.allocas, *self.lines, f"  ret {type_} {result}", "}\n"]
        )


def function(random, narrow):
    """A function @f. If it is narrow, most have few enough inputs for all to be tried."""
    return Builder(random, narrow).function()
