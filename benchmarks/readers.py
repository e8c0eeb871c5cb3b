"""Each reader beside a bare library call on the same file: python benchmarks/readers.py [FORMAT]...

genesel's time covers all of load_dataset: layout, labels and checks. The peer is told the layout,
and only has to give the matrix. Times are CPU seconds, the best of a few runs, without imports.
"""

import gzip
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import anndata
import numpy as np
import pandas as pd
import scipy.io
from openpyxl import Workbook
from scipy.io.arff import loadarff

from genesel.datasets.load import load_dataset

SIZES = [(60, 2_000), (600, 2_000), (60, 20_000)]

# Each writes the table into the folder, and gives genesel's call and the peer's.
Calls = tuple[Callable[[], object], Callable[[], object]]


def classes(table: pd.DataFrame) -> list[str]:
    return ["AB"[row % 2] for row in range(len(table))]


def label_file(folder: Path, table: pd.DataFrame) -> Path:
    pd.DataFrame({"class": classes(table)}, table.index).to_csv(folder / "labels.csv")
    return folder / "labels.csv"


def read_csv(path: Path, **layout: object) -> Callable[[], object]:
    def read() -> object:
        frame = pd.read_csv(path, index_col=0, low_memory=False, **layout)
        return frame.select_dtypes("number").to_numpy()

    return read


def samples_in_rows(folder: Path, table: pd.DataFrame) -> Calls:
    path = folder / "rows.csv"
    table.assign(diagnosis=classes(table)).to_csv(path)
    return partial(load_dataset, path), read_csv(path)


def samples_in_columns(folder: Path, table: pd.DataFrame, **layout: str) -> Calls:
    path = folder / "columns.csv"
    table.T.to_csv(path, **layout)
    return partial(load_dataset, path, label_file(folder, table)), read_csv(path, **layout)


def with_gaps(folder: Path, table: pd.DataFrame) -> Calls:
    return samples_in_columns(folder, table.mask(table < table.stack().quantile(0.02)))


def counts(folder: Path, table: pd.DataFrame) -> Calls:
    return samples_in_columns(folder, (table // 5).astype(int))


def gct(folder: Path, table: pd.DataFrame) -> Calls:
    path, genes = folder / "table.gct", table.T
    genes.insert(0, "Description", "a protein of some kind")
    path.write_text(f"#1.2\n{table.shape[1]}\t{len(table)}\n" + genes.to_csv(sep="\t"))
    (folder / "table.cls").write_text(f"{len(table)} 2 1\n# A B\n{' '.join(classes(table))}\n")
    return partial(load_dataset, path), read_csv(path, sep="\t", skiprows=2)


def series_matrix(folder: Path, table: pd.DataFrame) -> Calls:
    path = folder / "series_matrix.txt.gz"
    head = "!Sample_characteristics_ch1" + "".join(f'\t"tissue: {c}"' for c in classes(table))
    body = table.T.to_csv(sep="\t", quoting=2)
    text = f"{head}\n!series_matrix_table_begin\n{body}!series_matrix_table_end\n"
    path.write_bytes(gzip.compress(text.encode(), 1))
    return partial(load_dataset, path, "tissue"), read_csv(path, sep="\t", comment="!")


def xlsx(folder: Path, table: pd.DataFrame) -> Calls:
    path, book = folder / "table.xlsx", Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in [("gene", *table.index), *table.T.itertuples(name=None)]:
        sheet.append(row)
    book.save(path)
    ours = partial(load_dataset, path, label_file(folder, table))
    return ours, lambda: pd.read_excel(path, index_col=0, engine="calamine").to_numpy()


def arff(folder: Path, table: pd.DataFrame) -> Calls:
    path = folder / "table.arff"
    head = "".join(f"@attribute {gene} numeric\n" for gene in table)
    body = table.assign(label=classes(table)).to_csv(header=False, index=False)
    path.write_text(f"@relation table\n{head}@attribute class {{A,B}}\n@data\n{body}")
    return partial(load_dataset, path), partial(loadarff, path)


def mat(folder: Path, table: pd.DataFrame) -> Calls:
    path = folder / "table.mat"
    data = np.column_stack([np.arange(len(table)) % 2, table])
    scipy.io.savemat(path, {"data": data}, do_compression=True)
    return partial(load_dataset, path), partial(scipy.io.loadmat, path)


def h5ad(folder: Path, table: pd.DataFrame) -> Calls:
    path = folder / "table.h5ad"
    anndata.AnnData(table, pd.DataFrame({"class": classes(table)}, table.index)).write_h5ad(path)
    return partial(load_dataset, path), partial(anndata.read_h5ad, path)


FORMATS: dict[str, tuple[Callable[[Path, pd.DataFrame], Calls], str]] = {
    "CSV, samples in rows": (samples_in_rows, "pandas.read_csv"),
    "CSV, samples in columns": (samples_in_columns, "pandas.read_csv"),
    "CSV, 2% missing": (with_gaps, "pandas.read_csv"),
    "CSV, counts": (counts, "pandas.read_csv"),
    "CSV, decimal commas": (partial(samples_in_columns, sep=";", decimal=","), "pandas.read_csv"),
    "GCT": (gct, "pandas.read_csv"),
    "GEO, gzipped": (series_matrix, "pandas.read_csv"),
    "xlsx": (xlsx, "pandas.read_excel (calamine)"),
    "ARFF": (arff, "scipy loadarff"),
    "MATLAB": (mat, "scipy loadmat, which we call"),
    "AnnData": (h5ad, "anndata.read_h5ad"),
}


def expression(samples: int, genes: int) -> pd.DataFrame:
    values = np.random.default_rng(0).lognormal(3, 1.5, (samples, genes)).round(4)
    rows = pd.Index([f"S{row}" for row in range(samples)], name="sample")
    return pd.DataFrame(values, rows, pd.Index([f"G{gene}" for gene in range(genes)], name="gene"))


def seconds(call: Callable[[], object]) -> float:
    times: list[float] = []
    while len(times) < 2 or (len(times) < 7 and sum(times) < 1):
        start = time.process_time()
        call()
        times.append(time.process_time() - start)
    return min(times)


def main(wanted: list[str]) -> None:
    print("Milliseconds, genesel / peer (the peer's time over ours), by samples x genes.\n")
    print("| Format | Peer |", " | ".join(f"{n:,} x {p:,}" for n, p in SIZES), "|")
    print("|---" * (2 + len(SIZES)) + "|")
    for name, (prepare, peer) in FORMATS.items():
        if wanted and not any(word in name for word in wanted):
            continue
        cells = []
        for size in SIZES:
            with tempfile.TemporaryDirectory() as folder:
                ours, theirs = map(seconds, prepare(Path(folder), expression(*size)))
            cells.append(f"{ours * 1e3:.0f} / {theirs * 1e3:.0f} ({theirs / ours:.1f}x)")
        print(f"| {name} | {peer} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
