"""States to words and back, in kernels. `layout` is the address of a `Layout.table`."""

from matrixgames._compiler.values import (
    ATOM,
    BOOL,
    CELL_BYTES,
    INT,
    KEY_MASK,
    LENGTH_SHIFT,
)
from matrixgames._model.context import (
    BITS,
    CHILDREN,
    COUNT,
    FIXED,
    FORM,
    LEAF,
    NODE_WORDS,
    TAG,
    UNION,
    VARIED,
)
from matrixgames._runtime.raw import load, store, word_kernel

NODE_BYTES = 8 * NODE_WORDS
DOES_NOT_FIT = -1


@word_kernel
def _low_bits(number: int, bits: int) -> int:
    return number & ((2 << (bits - 1)) - 1)


@word_kernel
def _signed(number: int, bits: int) -> int:
    return (number << (64 - bits)) >> (64 - bits)


@word_kernel
def _write(words: int, place: int, number: int, bits: int) -> int:
    index, offset = place >> 6, place & 63
    store(words, index, load(words, index) | (_low_bits(number, bits) << offset))
    if offset + bits > 64:
        store(words, index + 1, _low_bits(number >> (64 - offset), offset + bits - 64))
    return place + bits


@word_kernel
def _read(words: int, place: int, bits: int) -> int:
    index, offset = place >> 6, place & 63
    number = load(words, index) >> offset
    if offset + bits > 64:
        number = _low_bits(number, 64 - offset) | (load(words, index + 1) << (64 - offset))
    return _low_bits(number, bits)


@word_kernel
def _is_own_leaf(layout: int, node: int, tag: int, number: int) -> bool:
    own = load(node, TAG)
    if tag == own or (own == INT and tag == BOOL):
        return True
    for member in range(load(node, COUNT) if tag == ATOM else 0):
        if load(layout + NODE_BYTES * (load(node, CHILDREN) + member), COUNT) == number:
            return True
    return False


@word_kernel
def _accepts(layout: int, node: int, tag: int, payload: int) -> bool:
    if load(node, FORM) == LEAF:
        return _is_own_leaf(layout, node, tag, payload)
    has_length = load(node, FORM) == VARIED or tag >> LENGTH_SHIFT == load(node, COUNT)
    return tag & KEY_MASK == load(node, TAG) and has_length


@word_kernel
def _pack_leaf(layout: int, node: int, tag: int, number: int, words: int, place: int) -> int:
    bits = load(node, BITS)
    if not _is_own_leaf(layout, node, tag, number) or _signed(number, bits) != number:
        return DOES_NOT_FIT
    return _write(words, place, number, bits)


@word_kernel
def pack_value(layout: int, node: int, tag: int, payload: int, words: int, place: int) -> int:
    """Write into zeroed words from the bit `place`. Gives the place after."""
    if load(node, FORM) == UNION:
        chosen, last, first = 0, load(node, COUNT) - 1, layout + NODE_BYTES * load(node, CHILDREN)
        while chosen < last and not _accepts(layout, first + NODE_BYTES * chosen, tag, payload):
            chosen += 1
        place, node = _write(words, place, chosen, load(node, BITS)), first + NODE_BYTES * chosen
    form, length = load(node, FORM), tag >> LENGTH_SHIFT
    if form == LEAF:
        return _pack_leaf(layout, node, tag, payload, words, place)
    if not _accepts(layout, node, tag, payload) or length > load(node, COUNT):
        return DOES_NOT_FIT
    if form == VARIED:
        place = _write(words, place, length, load(node, BITS))
    child = layout + NODE_BYTES * load(node, CHILDREN)
    for index in range(length):
        own_tag, own_payload = load(payload, 2 * index), load(payload, 2 * index + 1)
        if load(child, FORM) == LEAF:
            place = _pack_leaf(layout, child, own_tag, own_payload, words, place)
        else:
            place = pack_value(layout, child, own_tag, own_payload, words, place)
        if place == DOES_NOT_FIT:
            break
        child += NODE_BYTES if form == FIXED else 0
    return place


@word_kernel
def _unpack_leaf(node: int, words: int, place: int, cell: int) -> int:
    bits = load(node, BITS)
    store(cell, 0, load(node, TAG))
    store(cell, 1, _signed(_read(words, place, bits), bits))
    return place + bits


@word_kernel
def unpack_value(
    layout: int, node: int, words: int, place: int, cell: int, top: int
) -> tuple[int, int]:
    """Fill `cell`, taking more cells from the address `top`. Gives the new place and top."""
    if load(node, FORM) == UNION:
        chosen = load(node, CHILDREN) + _read(words, place, load(node, BITS))
        place, node = place + load(node, BITS), layout + NODE_BYTES * chosen
    form, length = load(node, FORM), load(node, COUNT)
    if form == LEAF:
        return _unpack_leaf(node, words, place, cell), top
    if form == VARIED:
        length, place = _read(words, place, load(node, BITS)), place + load(node, BITS)
    store(cell, 0, load(node, TAG) | (length << LENGTH_SHIFT))
    store(cell, 1, top)
    child, item, top = layout + NODE_BYTES * load(node, CHILDREN), top, top + CELL_BYTES * length
    for _ in range(length):
        if load(child, FORM) == LEAF:
            place = _unpack_leaf(child, words, place, item)
        else:
            place, top = unpack_value(layout, child, words, place, item, top)
        child += NODE_BYTES if form == FIXED else 0
        item += CELL_BYTES
    return place, top
