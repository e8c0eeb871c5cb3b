"""What the page shows of a panel for types of cells."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from genesel.evaluation import classes, markers
from genesel.experiment.panel import MOST_DESCRIBED, Panel
from genesel.kernels.arrays import Floats
from genesel.report.drawing import named_rows, rendered, short
from genesel.report.graphics.axes import Axis
from genesel.report.graphics.marks import Dots
from genesel.report.graphics.plot import Plot, shades
from genesel.report.page import Section, filled_columns
from genesel.report.panel_genes import gene_labels

_MOST_LISTED = 6  # markers of one type
_MOST_DRAWN_TYPES = 60
_FULL_DOT = 9.5  # points across
_REDS = "#fee4d8", "#f96044", "#67000d"
_STEPS = 10  # of size and of colour


def cell_sections(panel: Panel) -> tuple[dict[str, pd.DataFrame], list[Section]]:
    found = list(markers.markers(panel.profiles, panel.columns))
    genes, types = panel.data.study.genes, panel.data.classes
    tables = {
        "markers": pd.DataFrame(
            [(types[m.type], genes[m.gene], 100 * m.in_type, 100 * m.in_others) for m in found],
            columns=["type", "gene", "percent_in_type", "percent_in_others"],
        ).round(1)
    }
    sections = [_dots(panel), _markers(panel, found)]
    if panel.assessment:
        tables["confused_pairs"] = _pairs(panel, classes.confusion(panel.assessment.held)[:, :-1])
        sections.append(_pairs_section(tables["confused_pairs"]))
    return tables, [*sections, *_small_types(panel)]


def _markers(panel: Panel, found: list[markers.Marker]) -> Section:
    listed: dict[str, list[str]] = {name: [] for name in panel.data.classes}
    labels = gene_labels(panel.data.study, np.array([m.gene for m in found], np.int64))
    for marker, label in zip(found, labels, strict=True):
        shares = f"{marker.in_type:.0%} against {marker.in_others:.0%}"
        listed[panel.data.classes[marker.type]].append(f"{label}: {shares}")
    rows = [(name, "; ".join(own[:_MOST_LISTED]) or "none") for name, own in listed.items()]
    return Section(
        "Each type's markers",
        "The panel's genes that are clearly highest in a type, with the share of its cells that"
        " express them, against the mean share in the other types. markers.csv has them all.",
        pd.DataFrame(rows, columns=["type", "markers"]),
    )


def _pairs(panel: Panel, confusion: Floats) -> pd.DataFrame:
    study, types = panel.data.study, panel.data.classes
    confusion[markers.unlearned(panel.data.design.outcome.levels, panel.data.design.cohorts)] = 0
    rows = [
        (
            *(types[pair.first], types[pair.second], round(100 * pair.mistaken, 1)),
            *("; ".join(gene_labels(study, genes)) for genes in (pair.for_first, pair.for_second)),
        )
        for pair in markers.confused_pairs(confusion, panel.profiles, panel.spare_columns)
    ]
    names = ["first", "second", "percent_mistaken", "higher_in_first", "higher_in_second"]
    return pd.DataFrame(rows, columns=names)


def _pairs_section(pairs: pd.DataFrame) -> Section:
    heading = "Pairs that are still confused"
    if pairs.empty:
        text = f"No two types are taken for each other in {markers.CONFUSED:.0%} of their cells."
        return Section(heading, text)
    return Section(
        heading,
        "The share of two types' held-out cells that were taken for each other, and the genes"
        " outside the panel that would part them best. Where there is none, no gene clearly does.",
        pairs.rename(columns=lambda name: name.replace("_", " ")),
    )


def _small_types(panel: Panel) -> Iterator[Section]:
    design = panel.data.design
    small = list(markers.too_small(design.outcome.levels, design.cohorts))
    if rows := [(panel.data.classes[kind], *counts) for kind, *counts in small]:
        text = (
            f"With fewer than {markers.ENOUGH_CELLS} cells, a type's recall and markers are rough."
            " A type from one donor cannot be learned while that donor is held out. These types"
            " count in the balanced accuracy like any other."
        )
        if panel.assessment and len(rows) < len(panel.data.classes):
            held = panel.assessment.held
            others = held[np.isin(held.codes, [kind for kind, *_ in small], invert=True)]
            text += f" Without them it is {classes.balanced_accuracy(others).value:.1%}."
        yield Section(
            "Types too small to judge",
            text,
            filled_columns(pd.DataFrame(rows, columns=["type", "cells", "donors"])),
        )


def _dots(panel: Panel) -> Section:
    genes = markers.by_highest_type(panel.profiles, panel.columns[:MOST_DESCRIBED])
    own = panel.profiles.columns(genes)
    levels = own.means / np.maximum(own.means.max(axis=0), 1e-9)
    rows = np.sort(np.argsort(-levels.max(axis=1), kind="stable")[:_MOST_DRAWN_TYPES])
    types = [panel.data.classes[row] for row in rows]
    text = (
        "A dot's area is the share of the type's cells that express the gene. Its colour is their"
        " mean log expression, against that of the gene's highest type."
    )
    if len(genes) < len(panel.columns) or len(rows) < len(levels):
        text += f" It shows the first {len(genes)} genes and {len(rows)} types."
    labels = gene_labels(panel.data.study, genes)
    drawn = _dot_plot(own.detected[rows], levels[rows], types, labels)
    return Section("Dot plot", text, figure=("dot_plot", drawn))


@rendered
def _dot_plot(detected: Floats, levels: Floats, types: list[str], genes: list[str]) -> Plot:
    """Genes run down the page, since a panel has more of them than of types."""
    across, down = 0.3 + 0.17 * len(types), 0.3 + 0.16 * len(genes)
    plot = Plot(across, down, Axis(-0.6, len(types) - 0.4), named_rows(genes, 30))
    shares, tones = (np.round(_STEPS * each) / _STEPS for each in (detected, levels))
    for share, tone in np.unique([shares[shares > 0], tones[shares > 0]], axis=1).T:
        kinds, rows = np.nonzero((shares == share) & (tones == tone))
        plot.dots(kinds, rows, *_dot(share, tone))
    for place, name in enumerate(types):
        plot.text(place, -0.8, short(name, 30), angle=90)
    keys = {f"{share:.0%} of cells": (share, 0.5) for share in (0.1, 0.5, 1.0)}
    for label, look in (keys | {"low": (1.0, 0.1), "highest": (1.0, 1.0)}).items():
        plot.key(label, Dots(np.empty(0), *_dot(*look)))
    return plot


def _dot(share: float, tone: float) -> tuple[str, float]:
    return f"#{shades(np.array(tone), _REDS).tobytes().hex()}", _FULL_DOT * share**0.5
