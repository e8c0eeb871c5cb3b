"""The numbers behind a panel's report."""

from functools import cached_property

import numpy as np
import pandas as pd

from genesel.evaluation import performance
from genesel.evaluation.performance import HeldOut, Interval
from genesel.evaluation.splits import accuracies
from genesel.kernels.arrays import Floats, Ints
from genesel.methods.preprocessing.chain import fit_chain
from genesel.report.results import CellResult, WorkResult, joined

MOST_DESCRIBED = 100  # genes that get stand-ins and a row of the heat map
STAND_IN_CORRELATION = 0.7
_SHORTLIST = 40


class Panel:
    """The first trial's panel, and what the held-out predictions of all trials say about it."""

    def __init__(self, result: CellResult):
        self.result, self.data, self.final = result, result.planned.data, result.own.finals[0]
        self.columns = np.array(self.final["genes"])
        self.y = result.own.work.design.outcome.levels

    @cached_property
    def held(self) -> HeldOut:
        records = self.result.own.held_out
        probabilities = np.concatenate([record["scores"] for record in records])
        return self._held_out(self.result.own, probabilities)

    @cached_property
    def percentiles(self) -> Floats:
        """Samples by described genes."""
        return self._percentiles(self.columns[:MOST_DESCRIBED])

    def genes(self, frequencies: pd.DataFrame) -> pd.DataFrame:
        table, described = self.data.study, range(min(len(self.columns), MOST_DESCRIBED))
        means = pd.DataFrame(self.percentiles).groupby(self.y).mean()
        classes = np.array(self.data.classes)
        genes = pd.DataFrame({"gene": table.genes[self.columns]})
        genes["description"] = (
            "" if table.descriptions is None else table.descriptions[self.columns]
        )
        genes["highest_in"] = pd.Series(classes[means.idxmax()], described)
        genes["lowest_in"] = pd.Series(classes[means.idxmin()], described)
        genes["split_frequency"] = (
            genes["gene"].map(frequencies.set_index("gene")["split_frequency"]).round(1)
        )
        genes["stand_ins"] = pd.Series(self._stand_ins(), described)
        return genes

    def accuracy(self) -> dict[str, tuple[Interval, Interval]]:
        """Accuracy and balanced accuracy, of the panel and of the yardsticks."""
        one_hot = np.eye(len(self.data.classes))
        own, svm = self.result.own, self.result.yardsticks["all_genes"]
        assert svm
        majority = np.full(len(self.held.y), np.bincount(self.y).argmax())
        rivals = {
            "panel": (own, self.held),
            "svm": (svm, self._held_out(svm, one_hot[joined(svm.held_out, "predicted")])),
        }
        intervals = {
            name: (
                _around(performance.accuracy(held), result.estimates[0]),
                _around(performance.balanced_accuracy(held), result.estimates[1]),
            )
            for name, (result, held) in rivals.items()
        }
        guess = self._held_out(own, one_hot[majority])
        return intervals | {
            "majority": (performance.accuracy(guess), performance.balanced_accuracy(guess))
        }

    def by_size(self) -> pd.DataFrame:
        """Held-out accuracy at the sizes that every split reached."""
        records, rows = self.result.own.held_out, []
        for size in records[0]["by_size"]:
            if all(size in record["by_size"] for record in records):
                predicted = joined([record["by_size"] for record in records], size)
                shares = accuracies(self.held.y, predicted, np.zeros_like(predicted), 1)
                rows.append((int(size), 100 * shares[0][0], 100 * shares[1][0]))
        return pd.DataFrame(rows, columns=["n_genes", "accuracy", "balanced_accuracy"])

    def predictions(self) -> pd.DataFrame:
        held, classes = self.held, np.array(self.data.classes)
        named = {
            "sample": self.data.study.samples[held.samples],
            "class": classes[held.y],
            "predicted": classes[held.predicted],
        }
        return pd.DataFrame(
            named
            | {f"p_{c}": p.round(6) for c, p in zip(classes, held.probabilities.T, strict=True)}
        )

    def _held_out(self, result: WorkResult, probabilities: Floats) -> HeldOut:
        rows = joined(result.held_out, "rows")
        return HeldOut(self.y[rows], probabilities, rows, self.data.design.groups[rows])

    @cached_property
    def _values(self) -> Floats:
        """All samples and candidate genes after preprocessing: for description, not selection."""
        work = self.result.own.work
        named = work.settings.model_copy(update={"n_genes": len(work.candidates.columns)})
        return fit_chain(self.data.study.values, work.design, work.candidates, named)[1]

    def _percentiles(self, columns: Ints) -> Floats:
        places = np.searchsorted(self.result.own.work.candidates.columns, columns)
        return 100 * (pd.DataFrame(self._values[:, places]).rank().to_numpy() - 0.5) / len(self.y)

    def _stand_ins(self) -> list[str]:
        """Up to three genes that follow each one by Spearman's correlation.

        Ranking every gene would be slow, so the plain correlation first makes a shortlist.
        """
        values, candidates = self._values, self.result.own.work.candidates.columns
        own = _unit_columns(self.percentiles)
        squares = np.einsum("ij,ij->j", values, values) - values.sum(axis=0) ** 2 / len(values)
        plain = abs(own.T @ values) / np.sqrt(np.maximum(squares, 1e-300))
        plain[:, (squares <= 0) | np.isin(candidates, self.columns)] = 0
        found = []
        for gene, closeness in zip(own.T, plain, strict=True):
            shortlist = np.argsort(-closeness, kind="stable")[:_SHORTLIST]
            shortlist = candidates[shortlist[closeness[shortlist] > 0]]
            r = gene @ _unit_columns(self._percentiles(shortlist))
            best = [
                i
                for i in np.argsort(-abs(r).round(9), kind="stable")[:3]
                if abs(r[i]) >= STAND_IN_CORRELATION
            ]
            found.append(
                "; ".join(f"{self.data.study.genes[shortlist[i]]} ({r[i]:.2f})" for i in best)
            )
        return found


def _unit_columns(X: Floats) -> Floats:
    centred = X - X.mean(axis=0)
    return centred / np.maximum(np.linalg.norm(centred, axis=0), 1e-9)


def _around(interval: Interval, estimates: Floats) -> Interval:
    """The interval with the estimator's figure, which for a bootstrap is not the plain share."""
    estimate = float(estimates.mean()) / 100
    return Interval(estimate, min(interval.low, estimate), max(interval.high, estimate))
