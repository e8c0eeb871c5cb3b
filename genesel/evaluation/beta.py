"""Quantiles of the beta distribution and of Student's t. SciPy's take 0.15 s to import."""

import math
from statistics import NormalDist

_CLOSE = 1e-13
_MOST_STEPS = 100


def beta_quantile(a: float, b: float, share: float) -> float:
    """The value that this share lies below.

    By Newton's method on the log of the share against the value's log odds. That curve is concave,
    so the steps reach the root from anywhere.
    """
    a, b = float(a), float(b)
    log_beta = math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
    odds = math.log(a / b) + NormalDist().inv_cdf(share) * math.sqrt(1 / (a + 1) + 1 / (b + 1))
    for _ in range(_MOST_STEPS):
        log_x, log_rest = _log_expit(odds), _log_expit(-odds)
        log_density = a * log_x + b * log_rest - log_beta
        if odds < math.log((a + 1) / (b + 1)):
            log_below = log_density + math.log(_fraction(a, b, math.exp(log_x)) / a)
        else:
            log_below = math.log1p(-math.exp(log_density) * _fraction(b, a, math.exp(log_rest)) / b)
        odds += (step := (math.log(share) - log_below) * math.exp(log_below - log_density))
        if step * step < _CLOSE:
            break
    return math.exp(_log_expit(odds))


def t_limit(freedom: int, tail: float) -> float:
    """The value of Student's t that this share lies above."""
    return math.sqrt(freedom * (1 / beta_quantile(freedom / 2, 1 / 2, 2 * tail) - 1))


def _log_expit(x: float) -> float:
    return min(x, 0) - math.log1p(math.exp(-abs(x)))


def _fraction(a: float, b: float, x: float) -> float:
    """The incomplete beta function's continued fraction, by Lentz's method."""
    above, below, step, m = 1.0, 1 / (1 - (a + b) * x / (a + 1)), 0.0, 0
    value = below
    while abs(step - 1) > _CLOSE:
        m += 1
        for term in (m * (b - m) / (a + 2 * m - 1), -(a + m) * (a + b + m) / (a + 2 * m + 1)):
            part = term * x / (a + 2 * m)
            above, below = 1 + part / above, 1 / (1 + part * below)
            value *= (step := above * below)
    return value
