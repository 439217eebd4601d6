"""How a game's states are packed into a fixed number of words, judged from examples.

Equal states of one class get equal words, and text gets those of an enum's member that equals it.
A state that does not fit is never cut short: it becomes one more example for a wider layout.
`packing` does the same in kernels.
"""

import enum
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from matrixgames._compiler.symbols import Symbols, odd_member
from matrixgames._compiler.values import ATOM, BOOL, INT
from matrixgames._model.context import FIXED, LEAF, UNION, VARIED
from matrixgames._model.graph import Indices
from matrixgames._model.limits import OutgrownError
from matrixgames._runtime.display import named
from matrixgames.errors import CompileError

_LEAST_BITS, _LETTER_BITS = 6, 8
_MOST_UNLIKE_CELLS = 8
_BOOLS = (bool, np.bool_)


@dataclass
class _Node:
    form: int
    tag: int = 0
    bits: int = 0
    """Of a leaf's number, of a varied tuple's length, or of the place of a union's child."""
    count: int = 0
    """Of children; but a varied tuple has one, and this is its greatest length."""
    children: Sequence["_Node"] = ()
    """A leaf for an enum of text has one for each member, whose `count` is that atom's number."""
    kind: Any = None
    """The class that unpacking gives."""

    def size(self, least: int) -> int:
        sizes = [child.size(least) for child in self.children]
        if self.form == LEAF:
            return max(self.bits, least if self.tag == INT else 0)
        return (
            self.bits
            + {FIXED: sum(sizes), VARIED: self.count * sum(sizes), UNION: max(sizes, default=0)}[
                self.form
            ]
        )


class Layout:
    def __init__(self, examples: Sequence[Any], symbols: Symbols) -> None:
        self._symbols = symbols
        self._root = self._fit(examples)
        self.width = max(1, -(-self._root.size(0) // 64))
        # The last word's spare bits let the numbers grow.
        least = max(bits for bits in range(65) if self._root.size(bits) <= 64 * self.width)
        nodes, rows = [self._root], []
        for node in nodes:
            node.bits = node.size(least) if node.form == LEAF else node.bits
            rows.append((node.form, node.tag, node.bits, node.count, len(nodes)))
            nodes += node.children
        self.table = np.array(rows, np.int64)
        unions = (node.children for node in nodes if node.form == UNION)
        self.may_repeat = any(_overlap(*pair) for each in unions for pair in combinations(each, 2))
        """Can equal states get different words, as a tuple and a named tuple do?"""

    def _fit(self, examples: Sequence[Any]) -> _Node:
        groups: dict[Any, list[Any]] = {}
        for each in examples:
            groups.setdefault(self._kind_of(each), []).append(each)
        nodes = [self._fit_kind(kind, group) for kind, group in groups.items()]
        if len(nodes) == 1:
            return nodes[0]
        nodes.sort(key=lambda node: node.tag == ATOM)  # enums have the first claim on text
        return _Node(UNION, 0, len(nodes).bit_length(), len(nodes), nodes)

    def _fit_kind(self, kind: Any, examples: list[Any]) -> _Node:
        if not isinstance(kind, type) or kind is int:
            tag = kind if isinstance(kind, int) else INT
            atoms = self._symbols.enum_members(tag) if tag > ATOM else ()
            numbers = [*map(self._number, examples), *atoms]
            needed = max(max(numbers), -min(numbers)).bit_length() + 1
            kinds = set(map(type, examples))
            if kinds <= {*_BOOLS}:
                return _Node(LEAF, BOOL, 2, kind=bool)
            enums = [each for each in kinds if kind is int and issubclass(each, enum.Enum)]
            bits = min(64, max(_LEAST_BITS, needed + needed // 2 + 1))
            members = [_Node(LEAF, count=number) for number in atoms]
            return _Node(LEAF, tag, bits, len(members), members, enums[0] if enums else int)
        key, rows = self._symbols.classes.of(kind).key, list(map(self._parts, examples))
        longest, is_varied = max(map(len, rows)), len(set(map(len, rows))) > 1
        if kind is str:
            bits = max(_LETTER_BITS, ord(max("\0" + "".join(examples))).bit_length() + 1)
            most, letter = longest + is_varied * (longest // 2), _Node(LEAF, INT, bits, kind=int)
            if is_varied:
                return _Node(VARIED, key, most.bit_length() + 1, most, [letter], kind)
            return _Node(FIXED, key, 0, most, [letter] * most, kind)
        if is_varied:
            most, item = longest + longest // 2, self._fit([part for row in rows for part in row])
            return _Node(VARIED, key, most.bit_length() + 1, most, [item], kind)
        children = [self._fit(column) for column in zip(*rows, strict=True)]
        small = [n for n, child in enumerate(children) if _is_small(child)]
        if len(small) > _MOST_UNLIKE_CELLS:  # a board: any cell may come to hold what another does
            cell = self._fit(
                [*{(type(row[n]), row[n]): row[n] for row in rows for n in small}.values()]
            )
            children = [cell if _is_small(child) else child for child in children]
        return _Node(FIXED, key, 0, longest, children, kind)

    def _kind_of(self, value: Any) -> Any:
        """`int` for any whole number, an atom's key, and otherwise the class."""
        if self._symbols.is_whole(value):
            if not -(2**63) <= value < 2**63:
                raise CompileError(
                    f"the number {named(value)} in a state outgrows 64 bits, so it cannot be "
                    "compiled; spread it over two numbers"
                )
            return int
        if self._symbols.is_atom(value):
            return self._symbols.atom_key(value)
        if isinstance(value, enum.Enum):
            raise CompileError(f"cannot compile the states: {odd_member(value)}")
        if self._symbols.parts(value) is not None:
            return type(value)
        raise CompileError(
            f"a state holds {named(value)}, a {type(value).__name__}, which cannot be compiled: "
            "states are whole numbers, text and enums, in tuples, frozensets or frozen dataclasses"
        )

    def _parts(self, value: Any) -> Sequence[Any]:
        return self._symbols.parts(value) or ()

    def _number(self, leaf: Any) -> int:
        return int(leaf) if self._symbols.is_whole(leaf) else self._symbols.atom_number(leaf)

    def _accepts(self, node: _Node, value: Any, exactly: bool) -> bool:
        symbols = self._symbols
        if node.form == LEAF and node.tag > BOOL:
            if not symbols.is_atom(value):
                return False
            key, number = symbols.atom_key(value), symbols.atom_number(value)
            is_member = key == ATOM and any(member.count == number for member in node.children)
            return key == node.tag or is_member or not exactly
        if node.form == LEAF and node.tag == BOOL and exactly:
            return isinstance(value, _BOOLS)
        if node.form == LEAF:
            return symbols.is_whole(value) and (node.tag == INT or value in (0, 1))
        is_alike = not exactly and isinstance(value, tuple) and issubclass(node.kind, tuple)
        parts = self._symbols.parts(value) if type(value) is node.kind or is_alike else None
        if parts is None:
            return False
        return len(parts) <= node.count if node.form == VARIED else len(parts) == node.count

    def pack(self, state: Any, *, exactly: bool = True) -> Indices:
        """Unless `exactly`, a member may stand for its text, and a tuple for a named one."""
        packed = place = 0
        for number, bits in self._fields(self._root, state, state, exactly):
            if not -(1 << bits) <= 2 * number < (1 << bits):
                raise OutgrownError(state)
            packed, place = packed | ((number % (1 << bits)) << place), place + bits
        return np.frombuffer(packed.to_bytes(8 * self.width, "little"), "<i8").astype(np.int64)

    def _fields(
        self, node: _Node, value: Any, state: Any, exactly: bool
    ) -> Iterator[tuple[int, int]]:
        if node.form == UNION:
            fitting = (
                n
                for strict in (True, exactly)
                for n, child in enumerate(node.children)
                if self._accepts(child, value, strict)
            )
            place = next(fitting, 0)
            yield _signed(place, node.bits), node.bits
            node = node.children[place]
        if not self._accepts(node, value, exactly):
            raise OutgrownError(state)
        if node.form == LEAF:
            yield self._number(value), node.bits
            return
        parts = self._parts(value)
        if node.form == VARIED:
            yield len(parts), node.bits
        for place, part in enumerate(parts):
            yield from self._fields(
                node.children[place if node.form == FIXED else 0], part, state, exactly
            )

    def unpack(self, words: Indices) -> Any:
        packed = int.from_bytes(words.astype("<i8").tobytes(), "little")

        def read(node: _Node) -> Any:
            nonlocal packed
            packed, number = packed >> node.bits, packed % (1 << node.bits)
            if node.form == UNION:
                return read(node.children[number])
            if node.form == LEAF:
                return self._leaf(node, _signed(number, node.bits))
            parts = list(map(read, [*node.children] * (number if node.form == VARIED else 1)))
            return self._symbols.assemble(node.tag, parts)

        return read(self._root)

    def _leaf(self, node: _Node, number: int) -> Any:
        if node.tag > BOOL:
            return self._symbols.decode(node.tag, number)
        try:
            return node.kind(number)
        except ValueError:  # a plain number beside the members of an enum
            return number


def _signed(number: int, bits: int) -> int:
    return number - (1 << bits) if number >> (bits - 1) else number


def _overlap(one: _Node, other: _Node) -> bool:
    if LEAF in (one.form, other.form):
        members = {member.count for member in one.children}
        return one.form == other.form and any(each.count in members for each in other.children)
    are_tuples = issubclass(one.kind, tuple) and issubclass(other.kind, tuple)
    return are_tuples and (one.count == other.count or VARIED in (one.form, other.form))


def _is_small(node: _Node) -> bool:
    if node.form == UNION:
        return all(map(_is_small, node.children))
    is_letter = node.kind is str and node.count <= 1
    return is_letter or (node.form == LEAF and node.kind is int and node.bits <= 8)
