"""Random numbers that are the same on every machine and cost nothing to seed (SplitMix64)."""

import numpy as np
from numpy.typing import NDArray

from genesel.kernels.jit import inline

State = NDArray[np.uint64]

STEP = np.uint64(0x9E3779B97F4A7C15)


def generator(seed: int) -> State:
    return np.array([seed], np.uint64)


@inline
def mix(counter: np.uint64) -> np.uint64:
    """The random word for a counter that advances by STEP."""
    counter = (counter ^ (counter >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    counter = (counter ^ (counter >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return counter ^ (counter >> np.uint64(31))


@inline
def word(rng: State) -> np.uint64:
    rng[0] += STEP
    return mix(rng[0])


@inline
def uniform(rng: State) -> float:
    return float(np.int64(word(rng) >> np.uint64(11))) * 2.0**-53


@inline
def below(rng: State, bound: int) -> int:
    return int(uniform(rng) * bound)
