"""A panel's report, in plain words."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from genesel.core.wording import amount
from genesel.evaluation import performance
from genesel.evaluation.performance import Interval
from genesel.report import panel_figures
from genesel.report.page import Section, filled_columns
from genesel.report.panel import MOST_DESCRIBED, STAND_IN_CORRELATION, Panel
from genesel.settings.estimators import Bootstrap, KFold

_ROWS = {
    "panel": "This way of choosing a panel",
    "svm": "Yardstick: the same classifier on all genes",
    "majority": "Yardstick: always the largest class",
}
_MOST_STABLE = 30


def panel_report(
    panel: Panel, frequencies: pd.DataFrame
) -> tuple[str, dict[str, pd.DataFrame], list[Section]]:
    """The headline, the tables to write, and the page's sections."""
    genes = panel.genes(frequencies)
    tables = {"panel": genes}
    plain_names = {
        "split_frequency": "chosen in (% of splits)",
        "stand_ins": "stand-ins (r)",
        "highest_in": "highest in",
        "lowest_in": "lowest in",
    }
    sections = [
        Section(
            "The panel",
            "A stand-in is another gene that rises and falls with this one (Spearman's r of"
            f" {STAND_IN_CORRELATION} or more in size), and might replace it in an assay.",
            filled_columns(genes).rename(columns=plain_names),
        )
    ]
    headline = f"A panel of {amount(len(genes), 'gene')}."
    if not panel.result.own.held_out or panel.result.planned.cell.settings.circular:
        headline += " No samples were kept from its choice, so there is no accuracy to publish."
    else:
        accuracy = panel.accuracy()
        plain, balanced = accuracy["panel"]
        headline += (
            f" Held-out accuracy {_percent(plain, '95% interval ')};"
            f" balanced accuracy {_percent(balanced)}.{_significance(panel)}"
        )
        rows = [(name, *(100 * np.ravel(pair)).round(4)) for name, pair in accuracy.items()]
        names = [
            f"{kind}{part}"
            for kind in ("accuracy", "balanced_accuracy")
            for part in ("", "_low", "_high")
        ]
        tables |= {
            "accuracy": pd.DataFrame(rows, columns=["model", *names]),
            "panel_sizes": panel.by_size(),
            "predictions": panel.predictions(),
        }
        sections += _accuracy_sections(panel, accuracy)
        sections += _choice_sections(
            panel, tables["panel_sizes"], 100 * accuracy["svm"][1].estimate, frequencies
        )
    names = genes["gene"].tolist()[:MOST_DESCRIBED]
    drawn = panel_figures.heat_map(panel.percentiles, panel.y, names, panel.data.classes)
    caution = "A column is a sample. These samples chose the genes, so the picture flatters them."
    return (
        headline,
        tables,
        [*sections, Section("Heat map", caution, figure=("heat_map", drawn))],
    )


def _percent(interval: Interval, name: str = "") -> str:
    if np.isnan(interval.estimate):
        return ""
    estimate, low, high = (100 * share for share in interval)
    return f"{estimate:.1f}% ({name}{low:.1f} to {high:.1f})"


def _significance(panel: Panel) -> str:
    count = len(panel.result.shuffles)
    return (
        f" Against {amount(count, 'shuffle')} of the labels, p ="
        f" {panel.result.summary['p_value']:.3g}."
        if count
        else ""
    )


def _accuracy_sections(
    panel: Panel, accuracy: dict[str, tuple[Interval, Interval]]
) -> Iterator[Section]:
    held, classes = panel.held, panel.data.classes
    rows = [(_ROWS[name], *map(_percent, pair)) for name, pair in accuracy.items()]
    yield Section(
        "How well it classifies",
        f"{_procedure(panel)} The figures thus say how a panel chosen this way does on new samples"
        " from the same source. Balanced accuracy is the mean recall of the classes, so a large"
        f" class cannot carry it. The 95% intervals rest on {len(np.unique(held.groups))}"
        " independent samples. The search's own score,"
        f" {panel.result.summary['apparent_accuracy']:.1f}%, is apparent: do not publish it as an"
        " accuracy.",
        pd.DataFrame(rows, columns=["", "accuracy", "balanced accuracy"]),
    )
    recalls = performance.recalls(held)
    text = "Recall is the share of a class's samples that were recognised."
    if len(classes) == 2:
        text += (
            f" With {classes[1]} as the positive class, sensitivity is {_percent(recalls[1])} and"
            f" specificity is {_percent(recalls[0])}; with {classes[0]}, the two change places."
        )
    sizes = np.bincount(panel.y, minlength=len(classes))
    yield Section(
        "Each class",
        text,
        pd.DataFrame({"class": classes, "samples": sizes, "recall": map(_percent, recalls)}),
    )
    confusion = pd.DataFrame(performance.confusion(held), columns=classes).map(
        lambda n: f"{round(n, 1):g}"
    )
    confusion.insert(0, "true \\ predicted", classes, allow_duplicates=True)
    yield Section(
        "Confusion matrix",
        "Held-out samples, averaged over the times that each was held out.",
        confusion,
    )
    labels = [1] if len(classes) == 2 else range(len(classes))
    curves = {classes[label]: performance.roc(held, label) for label in labels}
    drawn = panel_figures.roc_curves(curves)
    yield Section(
        "ROC curves",
        "A class against the rest, from held-out probabilities.",
        figure=("roc", drawn),
    )


def _procedure(panel: Panel) -> str:
    estimator = panel.result.planned.cell.settings.estimator
    design = {
        "holdout": "one training and one test set",
        "loocv": "leave-one-out cross-validation",
    }.get(estimator.method)
    if isinstance(estimator, KFold):
        repeats = amount(estimator.repeats, "repeat")
        design = f"stratified {estimator.folds}-fold cross-validation, {repeats}"
    elif isinstance(estimator, Bootstrap):
        design = (
            f"{estimator.method}, {estimator.resamples} resamples; the tables below are out of bag"
        )
    return f"No step, the choice of genes included, saw the samples that tested it ({design})."


def _choice_sections(
    panel: Panel, sizes: pd.DataFrame, yardstick: float, frequencies: pd.DataFrame
) -> Iterator[Section]:
    if len(sizes):
        yield Section(
            "Accuracy against panel size",
            "The first genes that each split's search took. A size picked from this curve has"
            " seen the held-out samples, so its point is a little optimistic.",
            figure=(
                "panel_size",
                panel_figures.accuracy_by_size(sizes, len(panel.columns), yardstick),
            ),
        )
    in_panel = frequencies["gene"].isin(panel.data.study.genes[panel.columns])
    ranked = frequencies.assign(in_panel=in_panel).sort_values(
        "split_frequency", ascending=False, kind="stable"
    )
    top = ranked[(np.arange(len(ranked)) < _MOST_STABLE // 2) | ranked["in_panel"]].head(
        2 * _MOST_STABLE
    )
    drawn = panel_figures.stability(
        top["gene"].tolist(), top["split_frequency"].to_numpy(), top["in_panel"].to_numpy()
    )
    yield Section(
        "How stably genes are chosen",
        f"Over {amount(len(panel.result.own.held_out), 'search')} on parts of the samples. The"
        " panel's genes are blue. Where many genes carry one signal, each is chosen seldom"
        " although the accuracy holds.",
        figure=("stability", drawn),
    )
