"""What a thread's context holds for the rules, after the compiler's own words."""

from matrixgames._compiler.values import CONTEXT_WORDS

# The methods, by the places of their entry points. The last three are jobs that can only fail.
MOVES, PLAYER, OUTCOMES, PAYOFFS, MOVE_PAYOFF, INFORMATION_SET, APPLY = range(7)
TABLE, PACK, CATALOGUE = range(7, 10)

ENTRIES = CONTEXT_WORDS
"""An address for each method, or 0 if the game lacks it."""
LAYOUT = ENTRIES + APPLY + 1
FAILED = LAYOUT + 1
"""One more than the job that failed first, or 0."""
FAILED_WITH = FAILED + 1
"""Two cells: its state, and its move or player."""
FAULT = FAILED_WITH + 4
"""The payload of the fault, if the machine code failed rather than a check of its result."""
ARGUMENTS = FAULT + 1
WORDS = ARGUMENTS + 4

# A node of a layout is a row of words. Its children are consecutive nodes.
FORM, TAG, BITS, COUNT, CHILDREN = range(5)
NODE_WORDS = 5
LEAF, FIXED, VARIED, UNION = range(4)
