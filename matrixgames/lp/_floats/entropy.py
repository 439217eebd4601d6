"""The distribution of greatest entropy within a polytope, starting from a point inside it."""

from collections.abc import Callable

import numpy as np

from matrixgames._runtime.arrays import Floats

_RANK_NOISE = 1e-12
_MOST_STEPS = 100
_LAST_BARRIER = 1e-16
_TO_BOUNDARY = 0.99
_NEARLY_BINDING = 1e-5


def within(inner: Floats, equalities: Floats, bounds: Floats, tick: Callable[[], object]) -> Floats:
    """Subject to equalities @ p = 0 and bounds @ p ≥ 0, whose entries are at most about 1."""
    equalities = equalities - (equalities @ inner)[:, None]
    directions = _split(np.vstack([equalities, np.ones(len(inner))]))[1].T
    if not directions.size:
        return inner
    bounds = bounds[bounds.min(axis=1) < 0]
    limits = np.vstack([directions, bounds @ directions])
    slacks, prices = _ascend(inner, directions, np.append(inner, bounds @ inner), limits, tick)
    rough, slacks, prices = slacks[: len(inner)], slacks[len(inner) :], prices[len(inner) :]
    if slacks.min(initial=1.0) > _NEARLY_BINDING:
        return rough
    binding = 1000 * slacks < prices
    while True:
        sharp = _sharpened(_split(np.vstack([equalities, bounds[binding]]))[0], rough)
        broken = (bounds @ sharp < -1e-15) & ~binding
        if not broken.any():
            return sharp + _LAST_BARRIER * inner  # no probability underflows to nothing
        binding |= broken


def among(points: Floats, tick: Callable[[], object]) -> Floats:
    """A mixture of the points, with about seven digits. However rough, it is in the polytope."""
    shares = np.full(len(points), 1 / len(points))
    if len(points) > 1:
        used, shifts = points[:, shares @ points > 0], _split(shares[None])[1].T
        shares = _ascend(shares @ used, used.T @ shifts, shares, shifts, tick)[0]
    return np.asarray(shares @ points)


def _split(rows: Floats) -> tuple[Floats, Floats]:
    """Orthonormal bases of the row space and of the null space."""
    _, sizes, basis = np.linalg.svd(rows, full_matrices=len(rows) < rows.shape[1])
    rank = np.count_nonzero(sizes > _RANK_NOISE * sizes.max(initial=1.0))
    return basis[:rank], basis[rank:]


def _fitted(terms: Floats, wanted: Floats) -> Floats:
    """Least squares. LAPACK would print a complaint about numbers that are not finite."""
    if not np.isfinite(terms.sum() + wanted.sum()):
        raise np.linalg.LinAlgError("the polytope is too thin for floats")
    return np.asarray(np.linalg.lstsq(terms, wanted, rcond=1e-15)[0])


def _ascend(
    p: Floats, directions: Floats, slacks: Floats, limits: Floats, tick: Callable[[], object]
) -> tuple[Floats, Floats]:
    """A primal-dual barrier method for p + directions @ z, keeping slacks + limits @ z positive.

    Returns the last slacks and their prices.
    """
    prices, share = 0.1 / len(slacks) / slacks, 1.0
    for _ in range(_MOST_STEPS):
        tick()
        barrier = slacks @ prices / len(slacks)
        if barrier < _LAST_BARRIER:
            break
        aim = barrier * max(0.02, (1 - share) ** 2)
        # Newton's equations as least squares, which bears weights of very different sizes.
        roots, weights = np.sqrt(p), np.sqrt(prices / slacks)
        terms = np.vstack([directions / roots[:, None], limits * weights[:, None]])
        wanted = np.append(-roots * np.log(p), aim / slacks / weights)
        step = _fitted(terms, wanted)
        slack_step, p_step = limits @ step, directions @ step
        price_step = aim / slacks - prices * (1 + slack_step / slacks)
        falls = (
            -(change / own).min()
            for change, own in ((slack_step, slacks), (price_step, prices), (p_step, p))
        )
        share = _TO_BOUNDARY / max(_TO_BOUNDARY, *falls)
        p, slacks, prices = (
            p + share * p_step,
            slacks + share * slack_step,
            prices + share * price_step,
        )
    return slacks, prices


def _sharpened(equalities: Floats, rough: Floats) -> Floats:
    """The maximum subject to equalities @ p = 0, where log p is a combination of their rows."""
    terms = np.vstack([equalities, np.ones(len(rough))])
    wanted = np.eye(1, len(terms), len(equalities))[0]
    roots = np.sqrt(rough)
    logs = _fitted((terms * roots).T, np.log(rough) * roots) @ terms
    for _ in range(_MOST_STEPS):
        p = np.exp(np.minimum(logs, 1.0))
        step = _fitted((terms * p) @ terms.T, wanted - terms @ p) @ terms
        logs += step / max(1.0, step.max())
        if np.abs(step * p).max() < 1e-14:
            break
    return np.asarray(np.exp(np.minimum(logs, 1.0)))
