"""Writing one LLVM function as text."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

from matrixgames._compiler import values
from matrixgames._compiler.values import CELL_BYTES, FAULT, LENGTH_SHIFT, TUPLE

Word: TypeAlias = str | int
"""A register, or a number that is known while compiling."""
Flag: TypeAlias = str | bool

SHARED_TEXT = '!0 = !{!"branch_weights", i32 2000, i32 1}'
LINE_SHIFT = 32
NUMPY, INT_ENUMS, ODD_ENUMS = LOOKALIKES = "numpy", "int_enums", "odd_enums"
"""Numbers that are held as Python's own, though a few operations tell them apart."""
NEEDS_SPELLING = "text is taken apart or built"
"""No user sees this reason: it calls for a program that spells text out."""


class Value(NamedTuple):
    tag: Word
    payload: Word


UNSET = Value(values.OPAQUE, 1)


class Place(NamedTuple):
    function: str
    file: str
    line: int


class UnsupportedError(Exception):
    """This code has no machine form. That is a fault only if play reaches it."""


class Emitter:
    """Every function takes the context, the depth of calls, a closure's address, and values."""

    def __init__(self, name: str, count: int, sites: dict[str | Place, int]) -> None:
        """`sites` numbers the reasons and the places of faults, from 1."""
        self.name, self._sites, self.is_inlined = name, sites, False
        self.parameters = [Value(f"%tag{n}", f"%payload{n}") for n in range(count)]
        self.place: Place | None = None
        self.label = "start"
        self._prologue: list[str] = []
        self._lines = ["start:"]
        self._faults: list[str] = []
        self._names = 0
        self.declarations: set[str] = set()

    def text(self) -> str:
        words = "".join(f", i64 {word}" for value in self.parameters for word in value)
        lines = [
            f"define internal {{i64, i64}} @{self.name}"
            f"(ptr noalias %context, i64 %depth, i64 %closure{words}) nounwind "
            f"{'alwaysinline' * self.is_inlined} {{",
            *self._prologue,
            "br label %start",
            *self._lines,
            "unreachable",
        ]
        if self._faults:
            lines += [
                f"fault: %site = phi i64 {', '.join(self._faults)}",
                f"%failure = insertvalue {{i64, i64}} {{i64 {FAULT}, i64 0}}, i64 %site, 1",
                "ret {i64, i64} %failure",
            ]
        return "\n".join([*lines, "}"])

    def new_label(self) -> str:
        self._names += 1
        return f"b{self._names}"

    def do(self, instruction: str) -> None:
        self._lines.append(instruction)

    def compute(self, instruction: str, *, in_prologue: bool = False) -> str:
        self._names += 1
        (self._prologue if in_prologue else self._lines).append(f"%r{self._names} = {instruction}")
        return f"%r{self._names}"

    def word(self, operation: str, left: Word, right: Word) -> str:
        return self.compute(f"{operation} i64 {left}, {right}")

    def test(self, relation: str, left: Word, right: Word) -> Flag:
        if isinstance(left, int) and isinstance(right, int) and relation in ("eq", "ule"):
            return left == right if relation == "eq" else left % 2**64 <= right % 2**64
        return self.compute(f"icmp {relation} i64 {left}, {right}")

    def both(self, one: Flag, other: Flag) -> Flag:
        if isinstance(one, bool):
            return one and other
        return other and one if isinstance(other, bool) else self.compute(f"and i1 {one}, {other}")

    def negation(self, flag: Flag) -> Flag:
        return not flag if isinstance(flag, bool) else self.compute(f"xor i1 {flag}, true")

    def select(self, flag: Flag, yes: Word, no: Word) -> Word:
        if isinstance(flag, bool):
            return yes if flag else no
        return self.compute(f"select i1 {flag}, i64 {yes}, i64 {no}")

    def boolean(self, flag: Flag) -> Value:
        return Value(values.BOOL, self.select(flag, 1, 0))

    def intrinsic(self, result: str, name: str, *arguments: tuple[str, Word]) -> str:
        self.declarations.add(f"declare {result} @{name}({', '.join(a[0] for a in arguments)})")
        listed = ", ".join(f"{kind} {argument}" for kind, argument in arguments)
        return self.compute(f"call {result} @{name}({listed})")

    # Control. After a jump, a return or a fault, nothing is reached until `begin`.

    def begin(self, label: str) -> None:
        if self._lines[-1] == f"{self.label}:":
            self.do("unreachable")
        self.label = label
        self.do(f"{label}:")

    def _end(self, instruction: str) -> None:
        self.do(instruction)
        self.label = self.new_label()
        self.do(f"{self.label}:")

    def jump(self, label: str) -> None:
        self._end(f"br label %{label}")

    def branch(self, flag: Flag, yes: str, no: str, *, likely: bool = False) -> None:
        self._end(f"br i1 {str(flag).lower()}, label %{yes}, label %{no}{', !prof !0' * likely}")

    def switch(self, word: Word, labels: dict[int, str], otherwise: str) -> None:
        cases = " ".join(f"i64 {case}, label %{label}" for case, label in labels.items())
        self._end(f"switch i64 {word}, label %{otherwise} [{cases}]")

    def finish(self, value: Value) -> None:
        half = self.compute(f"insertvalue {{i64, i64}} poison, i64 {value.tag}, 0")
        pair = self.compute(f"insertvalue {{i64, i64}} {half}, i64 {value.payload}, 1")
        self._end(f"ret {{i64, i64}} {pair}")

    def _number(self, site: str | Place | None) -> int:
        return self._sites.setdefault(site, len(self._sites) + 1) if site else 0

    def _fail_unless(self, flag: Flag, payload: Word) -> None:
        self._faults.append(f"[{payload}, %{self.label}]")
        passed = self.new_label()
        self.branch(flag, passed, "fault", likely=True)
        self.begin(passed)

    def require(self, flag: Flag, reason: str) -> None:
        if flag is not True:
            self._fail_unless(flag, self._number(reason) | (self._number(self.place) << LINE_SHIFT))

    def has_met(self, lookalikes: str) -> Flag:
        """A constant, which is known once the whole program is written."""
        return self.compute(f"load i1, ptr @{lookalikes}")

    def refuse_beside(self, lookalikes: str, flag: Flag, reason: str) -> None:
        """In the user's code, what would tell the lookalikes from Python's numbers."""
        if self.place and flag:
            self.require(self.negation(self.both(flag, self.has_met(lookalikes))), reason)

    def fault(self, reason: str) -> Value:
        self.require(False, reason)
        self._end("unreachable")
        return Value(values.OPAQUE, 0)

    def merge(self, arrivals: Sequence[tuple[str, Value]]) -> Value:
        """At the start of a block: the value that each labelled block brings."""

        def phi(words: list[Word]) -> Word:
            if isinstance(words[0], int) and len(set(words)) == 1:
                return words[0]
            listed = (f"[{w}, %{label}]" for w, (label, _) in zip(words, arrivals, strict=True))
            return self.compute(f"phi i64 {', '.join(listed)}")

        return Value(*(phi([value[half] for _, value in arrivals]) for half in (0, 1)))

    def join(self, paths: dict[str, Callable[[], Value]]) -> Value:
        """Write a block for each label, and go on with the value of whichever ran."""
        end, arrivals = self.new_label(), []
        for label, path in paths.items():
            self.begin(label)
            try:
                value = path()
            except UnsupportedError as error:
                value = self.fault(str(error))
            arrivals.append((self.label, value))
            self.jump(end)
        self.begin(end)
        return self.merge(arrivals)

    def either(self, flag: Flag, usual: Callable[[], Value], other: Callable[[], Value]) -> Value:
        if isinstance(flag, bool):
            return usual() if flag else other()
        yes, no = self.new_label(), self.new_label()
        self.branch(flag, yes, no, likely=True)
        return self.join({yes: usual, no: other})

    def cases(
        self, word: Word, paths: dict[int, Callable[[], Value]], otherwise: Callable[[], Value]
    ) -> Value:
        labels, default = {case: self.new_label() for case in paths}, self.new_label()
        self.switch(word, labels, default)
        return self.join(
            {labels[case]: path for case, path in paths.items()} | {default: otherwise}
        )

    def call(self, name: str, arguments: Sequence[Value], closure: Word = 0) -> Value:
        words = "".join(f", i64 {word}" for value in arguments for word in value)
        depth = self.word("add", "%depth", 1)
        pair = self.compute(
            f"call {{i64, i64}} @{name}(ptr %context, i64 {depth}, i64 {closure}{words})"
        )
        tag, payload = (
            self.compute(f"extractvalue {{i64, i64}} {pair}, {half}") for half in (0, 1)
        )
        failure: Word = payload
        if self.place:
            placed = self.word("or", payload, self._number(self.place) << LINE_SHIFT)
            failure = self.select(self.test("ult", payload, 1 << LINE_SHIFT), placed, payload)
        self._fail_unless(self.test("ne", tag, FAULT), failure)
        return Value(tag, payload)

    # Memory.

    def context(self, word: int) -> str:
        return self.compute(f"getelementptr i64, ptr %context, i64 {word}")

    def read_context(self, word: int) -> str:
        return self.compute(f"load i64, ptr {self.context(word)}")

    def cell(self, address: Word, index: Word = 0, *, in_prologue: bool = False) -> str:
        base = self.compute(f"inttoptr i64 {address} to ptr", in_prologue=in_prologue)
        return self.compute(
            f"getelementptr {{i64, i64}}, ptr {base}, i64 {index}", in_prologue=in_prologue
        )

    def load(self, cell: str) -> Value:
        second = self.compute(f"getelementptr i64, ptr {cell}, i64 1")
        return Value(self.compute(f"load i64, ptr {cell}"), self.compute(f"load i64, ptr {second}"))

    def store(self, cell: str, value: Value) -> None:
        second = self.compute(f"getelementptr i64, ptr {cell}, i64 1")
        self.do(f"store i64 {value.tag}, ptr {cell}")
        self.do(f"store i64 {value.payload}, ptr {second}")

    def allocate(self, cells: Word) -> str:
        address = self.read_context(values.TOP)
        top = self.word("add", address, self.word("mul", cells, CELL_BYTES))
        fits = self.test("ule", top, self.read_context(values.CEILING))
        self.require(fits, "the lists and tuples made here take too much memory")
        self.do(f"store i64 {top}, ptr {self.context(values.TOP)}")
        return address

    def cells(self, items: Sequence[Value], key: int = TUPLE) -> Value:
        address = self.allocate(len(items)) if items else 0
        for index, item in enumerate(items):
            self.store(self.cell(address, index), item)
        return Value(key | (len(items) << LENGTH_SHIFT), address)

    def is_temporary(self, value: Value) -> Flag:
        """Constants lie outside the workspace, and threads share them."""
        above = self.test("uge", value.payload, self.read_context(values.BOTTOM))
        below = self.test("ult", value.payload, self.read_context(values.CEILING))
        return self.both(above, below)

    def require_temporary(self, value: Value) -> None:
        self.require(
            self.is_temporary(value),
            "this changes the game or a constant; keep what changes in the state, or copy it first",
        )

    # Tags.

    def _tag_bits(self, value: Value, mask: int) -> Word:
        return value.tag & mask if isinstance(value.tag, int) else self.word("and", value.tag, mask)

    def key(self, value: Value) -> Word:
        return self._tag_bits(value, values.KEY_MASK)

    def kind(self, value: Value) -> Word:
        return self._tag_bits(value, values.KIND_MASK)

    def class_key(self, value: Value) -> Word:
        """Generators of all functions are of one class."""
        return self.select(self.is_kind(value, values.GENERATOR), values.GENERATOR, self.key(value))

    def is_kind(self, value: Value, kind: int) -> Flag:
        return self.test("eq", self.kind(value), kind)

    def length(self, value: Value) -> Word:
        tag = value.tag
        return tag >> LENGTH_SHIFT if isinstance(tag, int) else self.word("lshr", tag, LENGTH_SHIFT)

    def with_length(self, key: Word, length: Word) -> Word:
        return self.word("or", self.word("shl", length, LENGTH_SHIFT), key)

    def is_among(self, value: Value, *kinds: int) -> Flag:
        mask = sum(1 << kind for kind in kinds)
        if isinstance(own := self.kind(value), int):
            return own in kinds
        return self.test("ne", self.word("and", self.word("lshr", mask, own), 1), 0)

    def is_whole(self, value: Value) -> Flag:
        return self.test("ule", value.tag, values.BOOL)

    def identical(self, one: Value, other: Value) -> Flag:
        same_tag = self.test("eq", one.tag, other.tag)
        return self.both(same_tag, self.test("eq", one.payload, other.payload))
