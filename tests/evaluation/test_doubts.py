from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import chi2_contingency
from scipy.stats.contingency import crosstab

from genesel.core.outcome import Classes
from genesel.core.study import Study, by_position
from genesel.evaluation.confounding import association
from genesel.evaluation.doubts import doubts

ROWS = np.arange(80)
Y = ROWS % 2


def said(seed, groups=ROWS, depth=1, **changes):
    counts = np.random.default_rng(seed).poisson(50 * depth ** Y[:, None], (80, 30)).astype(float)
    names = by_position("gene", 30), by_position("sample", 80)
    study = Study("made up", counts, *names, Classes.of(Y), "counts")
    return " ".join(doubts(replace(study, **changes), ROWS, groups, None))


@pytest.mark.parametrize("seed", range(3))
def test_each_flaw_is_named_and_a_sound_study_has_none(seed):
    rng = np.random.default_rng(seed)
    mostly, unrelated = (Y ^ (ROWS < 12)).astype(str), rng.integers(3, size=80).astype(str)
    subtypes = (ROWS % 4).astype(str)
    assert not said(seed, cohorts=unrelated, sample_table={"sex": unrelated, "kind": subtypes})
    assert "depth" in said(seed, depth=2)
    assert "Batch" in said(seed, cohorts=mostly)
    assert "'ward', 'scan date'" in said(seed, sample_table={"ward": mostly, "scan date": subtypes})
    replicated = said(seed, groups=ROWS % 16)
    assert "Too few" in replicated and "16 independent groups" in replicated


def test_association_agrees_with_scipy():
    first = np.random.default_rng(0).integers(3, size=80) * (ROWS > 20) + Y
    expected = chi2_contingency(crosstab(first, Y).count)
    assert association(first, Y).p_value == pytest.approx(expected.pvalue)
    assert association(Y, 1 - Y).strength == pytest.approx(1)
