"""One cell of a grid: a data set, a way to select genes, and a way to judge it."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from genesel.settings.base import ANY_OUTCOME, Count, MethodSettings, Positive, Settings
from genesel.settings.classifiers import Classifier, Logistic
from genesel.settings.estimators import Estimator, KFold
from genesel.settings.preprocessing import Log2, LogCpm, Step
from genesel.settings.searches import Forward, Search

RankingMethod = Literal[
    "information_gain",
    "twoing",
    "gini",
    "sum_minority",
    "max_minority",
    "sum_of_variances",
    "t_statistic",
    "svm_1d",
    "f_test",
    "none",
]

Percent = Annotated[float, Field(gt=0, lt=100)]

DEFAULT_POOL = 100
GENE_LISTS = ("genes", "force", "exclude")  # whose entries may be files


class Source(Settings):
    """Where the data come from. A bare value is the `path`."""

    path: str
    """A file, relative to the spec, or a name from `genesel datasets`."""
    more: list[str] = Field(default=[])
    """Further files. Each file is then a cohort."""
    labels: str | None = None
    """The column, row or file that holds the classes."""
    survival: str | None = None
    """Instead, the columns `TIME,EVENT`, with `FILE:` in front if they are in another file."""
    outcome: str | None = None
    """Instead, the column of a continuous outcome; likewise."""
    groups: str | None = None
    """The column that marks replicates, or `none`. By default a patient column, if there is one."""
    cohort: str | None = None
    """The column of studies, sites or batches, or `none`. By default one with such a name."""
    covariate: list[str] = Field(default=[])
    """Columns of clinical variables, which every model holds beside its genes."""
    split: str | None = None
    """A column of `train` and `test`, for `holdout`."""
    ignore: list[str] = Field(default=[])
    """Columns that are neither genes nor samples."""
    samples_in: Literal["rows", "columns"] | None = None
    """The table's orientation, where the file leaves it open."""
    sheet: str | None = None
    """The sheet of a workbook."""
    green: str | None = None
    """The green table of two-colour arrays; `path` is then the red one."""
    counts: bool | None = None
    """Whether the values are raw read counts. By default the values tell."""
    ct: bool = False
    """The values are qPCR cycles: lower means more."""
    layer: str | None = None
    """The layer of an AnnData file. By default the one with raw counts."""
    gene_names: str | None = None
    """A file that gives each probe's or identifier's gene symbol."""
    target: str | None = None
    """A table from the platform that is to be used. Genes that it lacks are left out."""


class Ranking(Settings):
    """A filter that narrows the genes to a pool before the search. A bare value is the `method`."""

    method: RankingMethod = "none"
    """The measure. By default the one that the search's paper used."""
    pool: Count | None = None
    """Genes to keep. By default 100, or `n_genes` if that is more."""

    @property
    def filters(self) -> bool:
        return self.method != "none"

    @property
    def outcomes(self) -> frozenset[str]:
        return MethodSettings.outcomes if self.filters else ANY_OUTCOME


class Method(Settings):
    """All that happens to the training rows."""

    preprocess: list[Step] | None = None
    """Steps, in order. By default `log_cpm` for raw counts, and otherwise none."""
    ranking: Ranking = Field(default_factory=Ranking)
    """The filter."""
    search: Search = Field(default_factory=Forward)
    """The search. With `genes`, the default is `none`."""
    classifier: Classifier = Field(default_factory=Logistic)
    """The classifier. By default the one that the search's paper used."""
    n_genes: Count | None = None
    """The most genes that the panel may have."""
    genes: list[str] | None = Field(None, min_length=1)
    """A fixed list: the only genes to consider, or files of them."""
    force: list[str] = Field(default=[])
    """Genes that every panel holds, or files of them."""
    exclude: list[str] = Field(default=[])
    """Genes that no panel holds, or files of them."""
    cells: bool | None = None
    """Whether the samples are single cells. By default the values tell."""
    most_cells: Count = 10_000
    """A larger atlas is sampled down to about this many cells, evenly by type and donor."""
    min_expression: Positive | None = None
    """For cells: a gene must reach this mean, in counts per 10,000, in some type."""
    max_expression: Positive | None = None
    """For cells: a gene must not exceed this mean in any type. Forced genes may."""
    reference: Annotated[int, Field(ge=1, le=50)] | list[str] | None = None
    """Measure the panel against reference genes: this many stable ones, or those named."""
    positive: str | None = None
    """Of two classes, the one that the test is to find. By default the one that is no control."""
    sensitivity: Percent | None = None
    """Set the threshold so that this percentage of the positive class is found."""
    specificity: Percent | None = None
    """Or so that this percentage of the other class is cleared."""
    prevalence: Percent | None = None
    """The positive class's percentage where the test will be used."""
    horizon: Positive | None = None
    """The time at which survival is predicted. By default it follows from the follow-up."""

    @property
    def sets_threshold(self) -> bool:
        return bool(self.sensitivity or self.specificity)

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if both := sorted(set(self.force) & set(self.exclude)):
            raise ValueError(f"force: '{both[0]}' is also under exclude")
        if self.n_genes and len(set(self.force)) > self.n_genes:
            raise ValueError(f"force: {len(set(self.force))} genes do not fit in {self.n_genes}")
        if any(isinstance(step, LogCpm) for step in (self.preprocess or [])[1:]):
            raise ValueError("preprocess: log_cpm must be the first step")
        if self.sensitivity and self.specificity:
            raise ValueError("specificity: a threshold serves either it or sensitivity, not both")
        for key in ("sensitivity", "specificity"):
            if (getattr(self, key) or 100) <= 1:
                raise ValueError(f"{key}: it is in percent, such as 95")
        if self.reference and any(
            isinstance(step, LogCpm | Log2) for step in self.preprocess or ()
        ):
            raise ValueError("reference: it normalises and takes logs, so preprocess must not")
        unranked = not (self.search.chooses or self.ranking.filters)
        if unranked and self.n_genes and not self.genes:
            raise ValueError("n_genes: without a search it takes a ranking to say which genes")
        return self


class Cell(Method):
    """What a spec says of one cell. A list in place of one value is an axis of the grid."""

    dataset: Source
    """The data: the only key that is required."""
    estimator: Estimator = Field(default_factory=KFold)
    """How `accuracy` is estimated."""
    trials: Count = 1
    """Independent repeats of everything."""
    seed: int = Field(0, ge=0)
    """Fixes all random choices."""
    shuffle: int = Field(0, ge=0)
    """From 1: run on this shuffle of the labels, to see what chance achieves."""
    circular: bool = False
    """`genes` were chosen with the test samples in view, so the estimate is given as apparent."""
