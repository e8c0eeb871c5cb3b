"""The tidy tables that every run writes."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from genesel.experiment.frequency import counted_panels, gene_frequencies
from genesel.experiment.plan import Plan
from genesel.experiment.results import CellResult
from genesel.methods.searches.pso import default_population
from genesel.spec.loading import column_name


class Run:
    """The cells that finished, and the tables about them."""

    def __init__(self, plan: Plan, results: list[CellResult]):
        self.plan, self.results = plan, results
        self.varied, self.outputs = plan.spec.varied, plan.spec.outputs
        # These tell the cells apart. The other varied keys only spell out what a variant changes.
        self.axes = [key for key in self.varied if any(key in c.axes for c in plan.spec.cells)]

    @cached_property
    def genes_by_cell(self) -> list[pd.DataFrame]:
        return [gene_frequencies(result, self.outputs.frequency) for result in self.results]

    @cached_property
    def quantities(self) -> list[dict[str, float]]:
        """By cell, all that a layout or a comparison may ask for."""
        rows = []
        for result, genes in zip(self.results, self.genes_by_cell, strict=True):
            data, search = result.planned.data, result.planned.cell.settings.search
            population = getattr(search, "population", np.nan)
            pool = result.own.finals[0]["pool_size"] if result.own.finals else len(data.study.genes)
            facts = {
                "seconds": result.own.total("seconds").mean(),
                "samples": len(data.design.outcome.levels),
                "genes": len(data.study.genes),
                "classes": len(data.classes),
                "population": population or default_population(pool),
                "panels": len(counted_panels(result, self.outputs.frequency)),
                "genes_above_chance": (genes["z_score"].to_numpy() > 0).sum(),
            }
            rows.append(result.summary | facts)
        return rows

    def summary(self) -> pd.DataFrame:
        return self._keyed(pd.DataFrame([r.summary for r in self.results]), [1] * len(self.results))

    def trials(self) -> pd.DataFrame:
        return self._by_trial([result.by_trial for result in self.results])

    def timings(self) -> pd.DataFrame:
        return self._by_trial([{"seconds": r.own.total("seconds")} for r in self.results])

    def genes(self) -> pd.DataFrame:
        frames = self.genes_by_cell
        stacked = pd.concat([f for f in frames if len(f)] or frames[:1], ignore_index=True)
        return self._keyed(stacked, [len(frame) for frame in frames])

    def datasets(self) -> pd.DataFrame:
        rows = [
            (data.study.name, *data.study.values.shape, name, size)
            for data in self.plan.data
            for name, size in zip(
                data.classes or [""], np.bincount(data.design.outcome.levels), strict=False
            )
        ]
        return pd.DataFrame(rows, columns=["dataset", "samples", "genes", "class", "class_samples"])

    def cell_name(self, result: CellResult) -> str:
        axes = result.planned.cell.axes
        words = [
            value if isinstance(value := axes[key], str) else f"{key.rpartition('.')[2]} {value}"
            for key in self.axes
            if key in axes
        ]
        return ", ".join(words) or result.planned.data.study.name

    def _by_trial(self, cells: list[dict[str, Any]]) -> pd.DataFrame:
        sizes = [len(result.own.trials) for result in self.results]
        columns = {"trial": np.concatenate([np.arange(1, size + 1) for size in sizes])}
        for name in dict.fromkeys(name for cell in cells for name in cell):
            each = zip(cells, sizes, strict=True)
            columns[name] = np.concatenate([c.get(name, np.full(n, np.nan)) for c, n in each])
        return self._keyed(pd.DataFrame(columns), sizes)

    def _keyed(self, figures: pd.DataFrame, rows_per_cell: list[int]) -> pd.DataFrame:
        """The varied keys in front of the figures."""
        columns = {}
        for key in (key for key in self.varied if column_name(key) not in figures):
            values = [result.planned.cell.value(key) for result in self.results]
            # A gap or a fraction must not turn a whole number into 10.0.
            column = pd.Series(values, dtype=None if len(set(map(type, values))) == 1 else object)
            columns[column_name(key)] = column.repeat(rows_per_cell).reset_index(drop=True)
        return pd.concat([pd.DataFrame(columns), figures.round(6)], axis=1)
