"""The test for a player who moves alone, by branch and bound, however many tokens they have.

Whatever mix they end with, a line's tokens earn most on its heaviest empty square, and then on the
next heaviest. So it is enough to try each ranking of their choices, and under it each way to share
the hand among the lines. Those ways are searched in boxes: a range of tokens for each line. More
tokens never hurt, so a box is worth no more than the grid that gives every line its most.

With both limits on a pile a share can be *ragged*: too little is over for its last square, which
must borrow from heavier ones. A smaller share may then do better. Poured out with no borrowing it
still gives a ceiling, and a box is divided until its ragged shares stand alone.
"""

from matrixgames._runtime.intrinsics import lowest_bit
from matrixgames._runtime.vectors import greatest, larger, load, multiply_add, total
from matrixgames._tokens.engine.guarantee import NOT_A_LINE, score_leaf
from matrixgames._tokens.engine.picker import count_node
from matrixgames._tokens.engine.position import PILE, largest_pile, make_move, undo_move
from matrixgames._tokens.engine.scores import UNBOUNDED
from matrixgames._tokens.engine.simplex import solve_grid
from matrixgames._tokens.engine.worker import Worker, inner, int64

_PAYS_FROM = 100  # tokens times empty squares; below it, settling square by square is quicker
_EXACT_MASS = 2.0**40  # a lighter mix has exact sums


@inner
def suits_boxes(worker: Worker, mover: int) -> bool:
    return bool(worker.hands[mover] * worker.empties >= _PAYS_FROM)


@inner
def solve_alone(worker: Worker, mover: int) -> float:
    """A score as `search` gives it. If the mover wins, `worker.lone_move` does."""
    for line in range(worker.choices[1 - mover]):
        worker.ranked_count[line] = 0
    unranked = (1 << worker.choices[mover]) - 1
    return (1 - 2 * mover) * _rankings(worker, mover, unranked, int64(0), int64(0))


@inner
def _rankings(worker: Worker, mover: int, unranked: int, last: int, last_served: int) -> float:
    """Rank one more choice. It serves each line that has its square empty and wants more room.

    Sets of lines and of choices are bits. The mover's own score is returned.
    """
    best, is_complete, lines = -UNBOUNDED, True, worker.choices[1 - mover]
    for choice in range(worker.choices[mover]):
        empty = served = 0
        for line in range(lines):
            if (unranked >> choice) & 1 and worker.vacant[mover, line, choice]:
                empty |= 1 << line
                if worker.ranked_count[line] * worker.max_pile < worker.hands[mover]:
                    served |= 1 << line
        is_complete &= served == 0
        repeats = choice < last and not empty & last_served  # the other order serves alike
        if not served or repeats or _has_earlier_equal(worker, mover, choice, unranked):
            continue
        for line in range(lines):
            if (served >> line) & 1:
                square = 8 * choice + line if mover else 8 * line + choice
                worker.ranked[line, worker.ranked_count[line]] = square
                worker.ranked_count[line] += 1
        best = max(best, _rankings(worker, mover, unranked ^ (1 << choice), choice, served))
        for line in range(lines):
            worker.ranked_count[line] -= (served >> line) & 1
        if best >= worker.goal[mover] or worker.stopped:
            return best
    if not is_complete:
        return best
    for line in range(lines):
        worker.box[0, line], worker.box[1, line] = 0, worker.ranked_count[line] * worker.max_pile
    return _boxes(worker, mover, worker.hands[mover])


@inner
def _has_earlier_equal(worker: Worker, mover: int, choice: int, unranked: int) -> bool:
    for other in range(choice):
        is_equal = ((unranked >> other) & 1) == 1
        for line in range(worker.choices[1 - mover]):
            is_equal &= worker.board[mover, line, other] == worker.board[mover, line, choice]
            is_equal &= worker.vacant[mover, line, other] == worker.vacant[mover, line, choice]
        if is_equal:
            return True
    return False


@inner
def _least_alike(worker: Worker, share: int) -> int:
    """The least legal share that needs as many squares as this one."""
    return int(-(-share // worker.max_pile) * worker.least)


@inner
def _boxes(worker: Worker, mover: int, spare: int) -> float:
    """Search `worker.box`. `spare` is what the hand has beyond the box's lower ends."""
    if spare < 0 or not count_node(worker):
        return -UNBOUNDED
    widest = width = excess = 0
    ragged = -1
    for line in range(worker.choices[1 - mover]):
        low = worker.box[0, line]
        most = min(worker.box[1, line], low + spare)
        if most < _least_alike(worker, most):
            most -= most % worker.max_pile
        worker.most[line] = most
        excess += most - low
        if most - low > width:
            widest, width = line, most - low
        if most > low and 0 < most % worker.max_pile < worker.least:
            ragged = line
    is_reached = excess <= spare and ragged < 0
    bound = _score_of_most(worker, mover, is_reached)
    if bound < worker.goal[mover] or is_reached:
        return bound

    if excess <= spare:
        widest = ragged
    low, high = worker.box[0, widest], worker.box[1, widest]
    middle = (low + worker.most[widest] + 1) // 2
    middle = max(middle, _least_alike(worker, middle))
    worker.box[1, widest] = middle - 1
    best = _boxes(worker, mover, spare)
    worker.box[0, widest], worker.box[1, widest] = middle, high
    if best < worker.goal[mover]:
        best = max(best, _boxes(worker, mover, spare - (middle - low)))
    worker.box[0, widest] = low
    return best


@inner
def _score_of_most(worker: Worker, mover: int, is_reached: bool) -> float:
    """With `worker.most` on each line: the mover's score if it is the box's best, or a ceiling."""
    worker.lone_move = lowest_bit(worker.vacancies) + PILE * largest_pile(worker, mover)
    count = 0
    for line in range(worker.choices[1 - mover]):
        left = worker.most[line]
        for rank in range(-(-left // worker.max_pile)):
            kept = _least_alike(worker, left) - worker.least if is_reached else 0
            pile = min(left - kept, worker.max_pile)
            worker.lone_move = worker.laid[count] = worker.ranked[line, rank] + PILE * pile
            make_move(worker, mover, worker.lone_move)
            left, count = left - pile, count + 1
    score = (1 - 2 * mover) * score_leaf(worker) if is_reached else _ceiling(worker, mover)
    for index in range(count):
        undo_move(worker, mover, worker.laid[index])
    return score


@inner
def _ceiling(worker: Worker, mover: int) -> float:
    """The grid may have too many tokens for an exact simplex, so only its mix is taken."""
    solve_grid(worker, 1.0, 0.0)
    other = 1 - mover
    mass = total(larger(load(worker.mix, other), 0.0))
    if not 0 < mass < _EXACT_MASS:
        return UNBOUNDED
    sums = (load(worker.is_choice, mover) - 1.0) * NOT_A_LINE
    for line in range(worker.choices[other]):
        sums = multiply_add(load(worker.board, mover, line), max(worker.mix[other, line], 0), sums)
    return float(greatest(sums) / mass)
