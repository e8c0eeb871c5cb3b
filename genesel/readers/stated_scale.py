"""A study's scale, where the caller or the file has a say."""

from dataclasses import replace

import numpy as np

from genesel.core.errors import InputError
from genesel.core.scales import judged_scale, stated_scale
from genesel.core.study import Study


def with_scale(study: Study, counts: bool | None, ct: bool) -> Study:
    """What the caller states overrules what the file states, and that what the values look like."""
    if counts and ct:
        raise InputError("The values are either counts or qPCR cycles, not both.")
    found = "ct" if ct else study.scale or judged_scale(study.values)
    if (scale := stated_scale(found, counts)) == "counts" != found:
        _check_not_negative(study)
    return replace(study, scale=scale)


def _check_not_negative(study: Study) -> None:
    if isinstance(study.values, np.ndarray) and np.any(study.values < 0):
        sample, gene = np.argwhere(study.values < 0)[0]
        place = f"sample '{study.samples[sample]}', gene '{study.genes[gene]}'"
        raise InputError(f"{study.name}: not raw counts, since {place} is negative.")
