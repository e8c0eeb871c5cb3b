"""Seeds that come from names, so that a task's result does not depend on its neighbours."""

import hashlib


def seed_for(*names: int | str) -> int:
    digest = hashlib.blake2b(repr(names).encode(), digest_size=8).digest()
    return int.from_bytes(digest) >> 1


def short_seed(seed: int) -> int:
    """As NumPy's global generator and scikit-learn take it."""
    return seed % 2**32
