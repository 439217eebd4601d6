"""Equal values as equal floats."""

import numpy as np


def simplest(value: float, gap: float) -> float:
    """A simple fraction within the gap of the value, if it is too simple to be there by chance.

    The candidates are the convergents of the value's continued fraction.
    """
    top, bottom, last_top, last_bottom, rest = 1.0, 0.0, 0.0, 1.0, value
    while gap > 0.0:
        whole = float(np.floor(rest))
        top, last_top = whole * top + last_top, top
        bottom, last_bottom = whole * bottom + last_bottom, bottom
        if bottom > 2.0**24 or bottom * bottom * gap > 0.01:
            break
        if abs(top / bottom - value) <= gap:
            return top / bottom + 0.0
        if rest - whole < 2.0**-24:
            break
        rest = 1.0 / (rest - whole)
    return value
