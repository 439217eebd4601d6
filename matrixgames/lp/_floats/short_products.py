"""Products with payoffs rounded to 16 bits: a quarter of the memory, and of the time to read it."""

import numpy as np
from numpy.typing import NDArray

from matrixgames._runtime.arrays import Floats
from matrixgames._runtime.jit import kernel


@kernel(fastmath=True)
def row_payoffs(payoffs: NDArray[np.int16], y: Floats) -> Floats:
    weights, gains = y.astype(np.float32), np.empty(len(payoffs))
    for i in range(len(payoffs)):
        gain = np.float32(0)
        for j in range(len(weights)):
            gain += np.float32(payoffs[i, j]) * weights[j]
        gains[i] = gain
    return gains


@kernel(fastmath=True)
def column_payoffs(payoffs: NDArray[np.int16], x: Floats) -> NDArray[np.float32]:
    losses = np.zeros(payoffs.shape[1], np.float32)
    for i in range(len(x)):
        weight = np.float32(x[i])
        if weight:
            for j in range(len(losses)):
                losses[j] += np.float32(payoffs[i, j]) * weight
    return losses
