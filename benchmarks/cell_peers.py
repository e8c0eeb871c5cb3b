"""Other tools for marker genes. `cells.py` runs this in an environment that has them.

python -m venv peers && peers/bin/pip install scanpy nsforest plotly
"""

import json
import sys
import time
from pathlib import Path

import scanpy as sc


def in_turns(lists: list[list[str]]) -> list[str]:
    places = range(max(map(len, lists)))
    return list(dict.fromkeys(genes[n] for n in places for genes in lists if n < len(genes)))


def wilcoxon(cells: sc.AnnData, sizes: list[int]) -> list[list[str]]:
    sc.tl.rank_genes_groups(cells, "type", method="wilcoxon", n_genes=max(sizes))
    names = cells.uns["rank_genes_groups"]["names"]
    order = in_turns([names[kind].tolist() for kind in names.dtype.names])
    return [order[:size] for size in sizes]


def nsforest(cells: sc.AnnData, sizes: list[int]) -> list[list[str]]:
    """Each type's markers and then its other binary genes, in turns. 100 trees, not 1,000."""
    from nsforest import nsforesting, preprocessing

    cells = preprocessing.prep_binary_scores(preprocessing.prep_medians(cells, "type"), "type")
    found = nsforesting.NSForest(cells, "type", n_trees=100, n_jobs=1, output_folder=".")
    order = in_turns(found["NSForest_markers"].tolist()) + in_turns(found["binary_genes"].tolist())
    return [list(dict.fromkeys(order))[:size] for size in sizes]


if __name__ == "__main__":
    tool, atlas, answer, *sizes = sys.argv[1:]
    cells = sc.read_h5ad(atlas)
    sc.pp.normalize_total(cells, target_sum=1e4)
    sc.pp.log1p(cells)
    started = time.process_time()
    panels = globals()[tool](cells, list(map(int, sizes)))
    Path(answer).write_text(json.dumps([panels, time.process_time() - started]))
