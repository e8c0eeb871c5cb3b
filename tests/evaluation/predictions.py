import numpy as np

from genesel.core.outcome import Classes
from genesel.evaluation.held_out import HeldOut


def held_out(y, scores, samples=None, groups=None, cohorts=None, locked=False):
    """From probabilities by class, or from those of the second class."""
    y, scores = np.asarray(y, np.int64), np.asarray(scores, float)
    if scores.ndim == 1:
        scores, predicted = np.column_stack([1 - scores, scores]), (scores >= 0.5).astype(np.int64)
    else:
        predicted = scores.argmax(axis=1)
    samples = np.arange(len(y)) if samples is None else samples
    outcome = Classes(y, tuple(f"class {k}" for k in range(scores.shape[1])))
    groups = samples if groups is None else groups
    return HeldOut(outcome, scores, predicted, samples, groups, cohorts, 0 * samples, locked)
