"""Small files that stand for huge tables are refused before they are expanded."""

import subprocess
import sys
import zipfile

import h5py
import numpy as np
import pytest

CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
from genesel.core.errors import InputError
from genesel.datasets.load import load_dataset
for path in sys.argv[1:]:
    try:
        load_dataset(path)
    except InputError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits")
def test_sizes_are_judged_first(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    heads = "".join(f"@attribute G{gene} numeric\n" for gene in range(20_000))
    (tmp_path / "a.arff").write_text(f"@relation r\n{heads}@data\n" + "{0 1}\n" * 15_000)
    with (
        zipfile.ZipFile(tmp_path / "a.npz", "w") as archive,
        archive.open("values.npy", "w") as member,
    ):
        header = {"descr": "<f8", "fortran_order": False, "shape": (15_000, 20_000)}
        np.lib.format.write_array_header_1_0(member, header)
    with h5py.File(tmp_path / "a.h5ad", "w") as file:
        file.create_dataset("X", (15_000, 20_000), "f4", fillvalue=1.5)
        for frame, count in [("obs", 15_000), ("var", 20_000)]:
            file[frame] = np.rec.fromarrays([np.arange(count)], names="index")
    command = [sys.executable, "-c", CAPPED, *tmp_path.iterdir()]
    refusals = subprocess.check_output(command, text=True)
    assert refusals.count("15,000 x 20,000 is more than 200,000,000 values") == 3
