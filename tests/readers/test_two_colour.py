import numpy as np
import pytest

from genesel.core.errors import InputError

RED = "id,class,g,h,i\na,x,8,2,1\nb,y,4,0,16\n"


def test_log_ratios_are_matched_by_name_and_centred_per_array(load, write):
    data = load(RED, "class", green=write(",b,a\ni,2,1\nh,5,2\ng,2,1\n", "green.csv"))
    np.testing.assert_allclose(data.values, [[2, -1, -1], [-1, np.nan, 1]])


def test_the_green_table_must_cover_the_red(load, write):
    with pytest.raises(InputError, match=r"green\.csv lacks the genes 'i'"):
        load(RED, green=write("id,g,h\na,1,1\nb,1,1\n", "green.csv"))
