import math
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from genesel.readers.grids.scanner import scan


def slow(cell, point):
    cell = cell.strip()
    if cell.lower() in ("", "na", "n/a", "#n/a", "<na>", "nan", "null", "?", "."):
        return math.nan
    mark = re.escape(point)
    if not re.fullmatch(f"[-+−]?([0-9]+{mark}?[0-9]*|{mark}[0-9]+)([eE][-+]?[0-9]+)?", cell):
        return math.inf
    value = float(cell.replace(point, ".").replace("−", "-"))
    return value if math.isfinite(value) else math.inf


def assert_like_slow(cells, point="."):
    numbers, counts = scan([";".join(cells)], ";", len(cells), point == ",")
    assert counts.tolist() == [len(cells)]
    np.testing.assert_array_equal(numbers[0], [slow(cell, point) for cell in cells])


PIECES = st.sampled_from([*"0019.,eE-+− \t\xa0x_?é", "NA", "nan", "inf", "#N/A", "123456789"])


@settings(derandomize=True, deadline=None, max_examples=300, database=None)
@given(st.lists(st.lists(PIECES, max_size=6).map("".join), min_size=1), st.sampled_from(".,"))
def test_any_cells_equal_the_twin(cells, point):
    assert_like_slow(cells, point)


@pytest.mark.parametrize("style", ["%r", "%.18e", "%.15g", "%.17g", "%.3f", "%.25f", "%d"])
def test_numbers_are_rounded_exactly(style):
    rng = np.random.default_rng(0)
    values = rng.normal(size=20_000) * 10.0 ** rng.integers(-70, 70, 20_000)
    values[::2] = rng.lognormal(0, 5, 10_000)
    assert_like_slow([style % value for value in values.tolist()])


def test_halfway_cases_and_extremes():
    halfway = [str(2**power + 2 ** (power - 53) * odd) for power in (53, 57, 63) for odd in (1, 3)]
    assert_like_slow(
        [*halfway, "4503599627370496.5", "1e23", "1e999", "-1e999", "5e-324", "0e99999"]
    )


def test_ragged_lines_are_counted_across_batches():
    lines = ["1;2", "1;2;3;4", "é;−2;3"] * 20_000
    numbers, counts = scan(lines, ";", 3, False)
    assert counts.tolist() == [2, 4, 3] * 20_000
    assert numbers[-2:].tolist() == [[1, 2, 3], [math.inf, -2, 3]]
