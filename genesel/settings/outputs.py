"""What a spec says about its results."""

from typing import Annotated, Literal

from pydantic import Field

from genesel.settings.base import Settings

Quantity = Literal[
    "accuracy",
    "accuracy_sd",
    "accuracy_max",
    "balanced_accuracy",
    "auc",
    "c_index",
    "r",
    "apparent_accuracy",
    "apparent_accuracy_sd",
    "apparent_accuracy_max",
    "n_genes",
    "subset_size",
    "generations",
    "evaluations",
    "perfect",
    "p_value",
    "seconds",
    "samples",
    "genes",
    "classes",
    "population",
    "panels",
    "genes_above_chance",
]
FigureName = Literal["accuracy", "convergence", "z_scores", "tree"]


class Layout(Settings):
    """A table in a paper's layout. A varied key that it does not place is added to its rows."""

    caption: str = ""
    """The table's heading in the report."""
    rows: list[str] = Field(default=[])
    """Dotted keys, or `variant`, down the side."""
    columns: list[str] = Field(default=[])
    """Dotted keys, or `variant`, across the top."""
    values: list[Quantity] = Field(default=["accuracy"], min_length=1)
    """What the cells hold."""
    only: dict[str, str] = Field(default={})
    """Keep the cells where each of these keys has this value."""
    runs: bool = False
    """Give a row to each trial, then the mean and SD."""
    mark_perfect: bool = False
    """Put * where a trial found a perfect predictor."""


class Frequency(Settings):
    """Which panels `genes.csv` counts."""

    over: Literal["best", "perfect"] = "best"
    """Each trial's panel, or only the distinct ones that made no training or test error."""
    at_least: int | None = Field(None, ge=1)
    """Also write `frequent_genes.csv`: the genes in at least this many of those panels."""


class Statistics(Settings):
    """ANOVA, LSD, intervals, Friedman and Wilcoxon tests. The other varied keys are the blocks."""

    compare: str
    """The dotted key, or `variant`, whose values are compared."""
    quantity: Literal["accuracy", "balanced_accuracy", "auc", "c_index", "r"] | None = None
    """What they are compared on. By default `accuracy`, `c_index` or `r`, as suits the outcome."""
    without: list[str] = Field(default=[])
    """Values of that key to leave out."""


class Outputs(Settings):
    """Keys that concern the whole run. None of them is an axis."""

    title: str = ""
    """The report's heading."""
    description: str = ""
    """A paragraph under it."""
    table: Layout | None = None
    """The layout of `table.csv`."""
    more_tables: dict[Annotated[str, Field(pattern=r"^table_?\w{1,40}$")], Layout] = Field(
        default={}
    )
    """Further layouts, by the name of their file, which starts with `table`."""
    published: str | None = None
    """A CSV of figures to compare with: columns of dotted keys, `quantity` and `published`."""
    frequency: Frequency = Field(default_factory=Frequency)
    """Gene frequencies."""
    statistics: Statistics | None = None
    """Tests between methods."""
    figures: list[FigureName] = Field(default=["accuracy"])
    """The report's figures."""
    permutations: int = Field(0, ge=0, le=10_000)
    """Repeat each cell on this many shuffles of the labels, for `p_value`."""
    panel: bool = False
    """Write the panel, its model and the report that `select` gives. It takes a single cell."""

    @property
    def layouts(self) -> dict[str, Layout]:
        return ({"table": self.table} if self.table else {}) | self.more_tables
