"""Binary particle swarm optimisation, the search of PSODT (Chen et al. 2014)."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from genesel.core import progress
from genesel.core.errors import InputError
from genesel.core.seeds import seed_for
from genesel.kernels.jit import inline, kernel
from genesel.kernels.rng import STEP, State, below, generator, mix
from genesel.kernels.subsets import ONE, Bits, add_random, lowest, members, pack, size
from genesel.kernels.vectors import convert, from_bits, load, store, to_bits, where
from genesel.methods.searches.problem import Found, Problem
from genesel.methods.searches.subtractive import Subtractive
from genesel.settings.searches import Swarm

Velocities = NDArray[np.float32]

MOST_VELOCITIES = 2**29  # particles times genes: 2 GB

_LANES = 32
_LANE_STEPS = np.arange(1, _LANES + 1, dtype=np.uint64) * STEP
_DRAW_BITS = 21  # a random word gives a gene its three draws


def default_population(n_genes: int) -> int:
    return max(10, round(n_genes / 100))


def search(problem: Problem, settings: Swarm) -> Found:
    n_samples, n_genes = problem.data.X.shape
    most = problem.n_genes or n_genes
    forced = pack(problem.ranked[: problem.n_forced], n_genes)
    positions = _first_swarm(problem, settings)
    velocities = np.zeros((len(positions), 64 * len(forced)), np.float32)
    constants = np.array(
        [settings.inertia, settings.c1, settings.c2, settings.max_velocity], np.float32
    )
    rng = generator(seed_for(problem.seed, "moves"))
    fitness = problem.make_fitness(seed_for(problem.seed, "fitness"))

    scores = fitness.score(positions).copy()
    evaluations, history = len(scores), [scores.mean()]
    bests, best_scores, leader = positions.copy(), scores.copy(), scores.argmax()
    for generation in range(1, settings.generations + 1):
        if best_scores[leader] >= n_samples:
            break
        progress.tell(f"generation {generation} of {settings.generations}")
        before = positions.copy()
        _move(positions, velocities, bests, bests[leader], constants, rng)
        _repair(positions, velocities, n_genes, forced, most, rng)
        moved = (positions != before).any(axis=1)
        if moved.any():
            scores[moved] = fitness.score(positions[moved])
        evaluations += int(moved.sum())
        history.append(scores.mean())
        if scores.max() > best_scores[leader]:
            leader = scores.argmax()
        better = scores > best_scores
        bests[better], best_scores[better] = positions[better], scores[better]
    return Found(members(bests[leader]), evaluations, int(best_scores[leader]), np.array(history))


def _first_swarm(problem: Problem, settings: Swarm) -> Bits:
    """A particle takes the genes whose draws exceed 0.5, or else the highest ones."""
    n_genes = problem.data.X.shape[1]
    population = settings.population or default_population(n_genes)
    if population * n_genes > MOST_VELOCITIES:
        raise InputError(
            f"A swarm of {population:,} particles on {n_genes:,} genes is too large: the product "
            f"may be at most {MOST_VELOCITIES:,}. Lower search.population or ranking.pool."
        )
    seed = seed_for(problem.seed, "start")
    source = (
        Subtractive(seed) if settings.generator == "subtractive" else np.random.default_rng(seed)
    )
    particles = []
    for _ in range(population):
        draws = np.asarray(source.random(n_genes))
        draws[problem.ranked[: problem.n_forced]] = 1
        wanted = settings.features or np.count_nonzero(draws > 0.5)
        count = min(max(wanted, problem.n_forced, 1), problem.n_genes or n_genes)
        particles.append(pack(draws.argpartition(-count)[-count:], n_genes))
    return np.array(particles)


@kernel
def _move(
    positions: Bits,
    velocities: Velocities,
    bests: Bits,
    leader: Bits,
    constants: NDArray[np.float32],
    rng: State,
) -> None:
    inertia, c1, c2, limit = constants[0], constants[1], constants[2], constants[3]
    counters = load(_LANE_STEPS, 0, _LANES) + rng[0]
    for particle in range(len(positions)):
        for i in range(len(leader)):
            word = np.uint64(0)
            for lane in range(0, 64, _LANES):
                shift = np.uint64(lane)
                here = positions[particle, i] >> shift
                random = mix(counters)
                counters = counters + _LANE_STEPS[-1]
                at = particle * velocities.shape[1] + 64 * i + lane
                velocity = (
                    inertia * load(velocities, at, _LANES)
                    + _pull(c1 * _draw(random), here, bests[particle, i] >> shift)
                    + _pull(c2 * _draw(random >> _DRAW_BITS), here, leader[i] >> shift)
                )
                velocity = min(max(velocity, -limit), limit)
                store(velocities, at, velocity)
                draw = _draw(random >> 2 * _DRAW_BITS)
                word |= to_bits(1 - draw > draw * _odds_against(velocity)) << shift
            positions[particle, i] = word
    rng[0] += np.uint64(velocities.size) * STEP


@inline
def _draw(words: Any) -> Any:
    """Uniform between 0 and 1, from each word's low bits."""
    whole = convert(words, np.int32) & (2**_DRAW_BITS - 1)
    return (convert(whole, np.float32) + 0.5) * 0.5**_DRAW_BITS


@inline
def _pull(strength: Any, here: np.uint64, there: np.uint64) -> Any:
    """strength × (there − here), for a bit of each in every lane."""
    signed = where(from_bits(there, _LANES), strength, 0 - strength)
    return where(from_bits(here ^ there, _LANES), signed, 0)


@inline
def _odds_against(velocity: Any) -> Any:
    """exp(−velocity), as the 64th power of a short series. Past ±16 no draw tells a difference."""
    t = min(max(velocity, -16), 16) * (-1 / 64)
    power = 1 + t * (1 + t * (1 / 2 + t * (1 / 6 + t * (1 / 24))))
    for _ in range(6):
        power = power * power
    return power


@kernel
def _repair(
    positions: Bits, velocities: Velocities, n_genes: int, forced: Bits, most: int, rng: State
) -> None:
    """Give each particle its forced genes, at least one gene, and at most `most`.

    A particle with too many keeps first the genes that it is moving towards. If it kept genes at
    random, a few of thousands, it would never learn.
    """
    rising, others = np.empty(len(forced), np.uint64), np.empty(len(forced), np.uint64)
    for particle in range(len(positions)):
        subset = positions[particle]
        subset[-1] &= ~np.uint64(0) >> np.uint64(-n_genes % 64)
        for i in range(len(subset)):
            subset[i] |= forced[i]
        held = size(subset)
        if held == 0:
            add_random(subset, n_genes, rng)
        if held > most:
            for i in range(len(subset)):
                positive = to_bits(load(velocities[particle], 64 * i, 64) > 0)
                free = subset[i] & ~forced[i]
                rising[i], others[i], subset[i] = free & positive, free & ~positive, forced[i]
            _add_some(subset, rising, most - size(subset), rng)
            _add_some(subset, others, most - size(subset), rng)


@inline
def _add_some(subset: Bits, offered: Bits, wanted: int, rng: State) -> None:
    """Add so many of the offered genes at random, or all if there are no more."""
    left = size(offered)
    for i in range(len(subset)):
        word = offered[i]
        while word and wanted:
            if below(rng, left) < wanted:
                subset[i] |= ONE << np.uint64(lowest(word))
                wanted -= 1
            left -= 1
            word &= word - ONE
