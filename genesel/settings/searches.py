"""The settings of each search."""

from typing import Annotated, ClassVar, Literal

from pydantic import Field, Tag
from pydantic.json_schema import SkipJsonSchema

from genesel.settings.base import ANY_OUTCOME, Count, MethodSettings, Probability
from genesel.settings.own import BUILT_IN, OWN, Own, by_origin

Population = Annotated[int, Field(ge=2, le=10_000)]
Generations = Annotated[int, Field(ge=1, le=100_000)]

_PAPER_2005 = {"ranking": "information_gain", "classifier": "knn"}
_PAPER_2014 = {"ranking": "", "classifier": "c45"}


class SearchSettings(MethodSettings):
    scores_subsets: ClassVar[bool] = True  # it needs the classifier's fitness
    chooses: ClassVar[bool] = True  # else only a ranking can say which genes
    sizes_go_to: ClassVar[str | None] = None  # the key of an inner search that takes its sizes
    companions: ClassVar[dict[str, str]] = {"ranking": "", "classifier": "logistic"}
    """The ranking, if any, and the classifier of a spec that names this search and not those."""


class Forward(SearchSettings):
    """Adds the gene that best parts the classes still confused: the recommended search."""

    in_words = "forward selection"
    outcomes = ANY_OUTCOME
    scores_subsets = False
    algorithm: Literal["forward"] = "forward"


class Evolutionary(SearchSettings):
    """Mutation and statistical replication (Jirapech-Umpai & Aitken 2005)."""

    in_words = "an evolutionary search (Jirapech-Umpai and Aitken 2005)"
    companions = _PAPER_2005
    algorithm: Literal["evolutionary"] = "evolutionary"
    population: Population = 30
    """Predictors in the population."""
    features: Count = 30
    """Genes in a starting predictor."""
    generations: Generations = 200
    """The most generations."""
    min_features: Count = 10
    """No deletion takes a predictor below this size (or below `features`, if that is less)."""
    max_features: Count = 50
    """No addition takes a predictor above this size (or above `features`, if that is more)."""
    mutation: Probability = 0.7
    """Chance that a predictor gains or loses a gene in a generation."""
    addition: Probability = 0.5
    """Chance that a mutation adds a gene."""
    beta: float = Field(5.0, ge=0, le=1000)
    """A mutant's weight is exp(beta × its change in score)."""
    tolerance: float = Field(0.01, ge=0)
    """A generation is settled when the SD of its scores is below this."""
    patience: Count = 10
    """Settled generations in a row that end the search."""


class Genetic(SearchSettings):
    """A genetic algorithm with a bit per gene (GA/KNN of the 2005 paper)."""

    in_words = "a genetic algorithm (Jirapech-Umpai and Aitken 2005)"
    companions = _PAPER_2005
    algorithm: Literal["genetic"] = "genetic"
    population: Population = 20
    """Chromosomes."""
    features: Count | None = None
    """Genes in a starting chromosome. By default each bit is a fair coin."""
    generations: Generations = 100
    """Generations."""
    crossover: Probability = 0.6
    """Chance of a one-point crossover."""
    mutation: Probability = 0.033
    """Chance that a bit flips."""


class Swarm(SearchSettings):
    """Binary particle swarm (PSODT of Chen et al. 2014)."""

    in_words = "a binary particle swarm (Chen et al. 2014)"
    companions = _PAPER_2014
    algorithm: Literal["pso"] = "pso"
    population: Population | None = None
    """Particles. By default one per 100 genes, and at least 10."""
    features: Count | None = None
    """Genes in a starting particle. By default each bit is a fair coin."""
    generations: Generations = 100
    """The most iterations. A perfect score ends the search."""
    inertia: float = Field(0.4, ge=0, le=10)
    """Share of its velocity that a bit keeps."""
    c1: float = Field(2.0, ge=0, le=100)
    """Pull towards the particle's own best."""
    c2: float = Field(2.0, ge=0, le=100)
    """Pull towards the swarm's best."""
    max_velocity: float = Field(4.0, gt=0, le=100)
    """Bound on a velocity's magnitude."""
    generator: Literal["default", "subtractive"] = "default"
    """Source of the first swarm's coins. `subtractive` is Knuth's generator, which C# uses."""


class Random(SearchSettings):
    """The control: the best of as many random subsets as another search scores."""

    in_words = "the best of many random subsets"
    companions = _PAPER_2005
    algorithm: Literal["random"] = "random"
    population: Population | None = None
    """Subsets in a round. By default as for `pso`."""
    features: Count | None = None
    """Genes in a subset. By default each gene is a fair coin."""
    generations: Generations = 100
    """Rounds after the first."""
    like: Annotated[Evolutionary | Genetic | Swarm, Field(discriminator="algorithm")] | None = None
    """Instead, run this search to count its subsets, and draw as many of its starting size."""


class NoSearch(SearchSettings):
    """The top of the ranking: `n_genes` of it, or else the whole pool."""

    in_words = "no further search"
    chooses = False
    outcomes = ANY_OUTCOME
    scores_subsets = False
    algorithm: Literal["none"] = "none"


class Peer(SearchSettings):
    """A selector in common use, to compare with."""

    scores_subsets = False
    default_size: ClassVar[int] = 20


class GroupLasso(Peer):
    """A class-weighted group lasso on the class indicators. Without `n_genes` it keeps 20."""

    in_words = "a group lasso"
    algorithm: Literal["lasso"] = "lasso"


class Mrmr(Peer):
    """Minimum redundancy, maximum relevance: F over the mean correlation with the genes taken.

    Without `n_genes` it keeps 20.
    """

    in_words = "minimum redundancy and maximum relevance"
    algorithm: Literal["mrmr"] = "mrmr"


class SvmRfe(Peer):
    """Recursive elimination by a linear SVM's weights. Without `n_genes` it keeps 20."""

    in_words = "recursive elimination under a linear SVM"
    algorithm: Literal["svm_rfe"] = "svm_rfe"


class Forest(Peer):
    """The most important genes of a class-weighted random forest. Without `n_genes` it keeps 20."""

    in_words = "a random forest's importances"
    algorithm: Literal["forest"] = "forest"
    trees: int = Field(500, ge=1, le=100_000)
    """Trees in the forest."""


class OwnSearch(SearchSettings, Own):
    """A registered search function or scikit-learn selector. Other keys are its parameters."""

    named_by = "algorithm"
    algorithm: str


_Single = Forward | Evolutionary | Genetic | Swarm | Random | GroupLasso | Mrmr | SvmRfe | Forest
_NAMED = Field(discriminator="algorithm")
_Own = Annotated[SkipJsonSchema[OwnSearch], Tag(OWN)]
Single = Annotated[Annotated[_Single, _NAMED, Tag(BUILT_IN)] | _Own, by_origin("algorithm")]


class Consensus(SearchSettings):
    """The genes that several runs of another search choose most often."""

    in_words = "the consensus of several searches"
    sizes_go_to = "of"
    companions = _PAPER_2005
    algorithm: Literal["consensus"] = "consensus"
    of: Single = Evolutionary()
    """The search to repeat."""
    runs: int = Field(20, ge=1, le=10_000)
    """Runs of that search. Without `n_genes`, the genes with a positive Z-score are kept."""


Search = Annotated[
    Annotated[_Single | Consensus | NoSearch, _NAMED, Tag(BUILT_IN)] | _Own, by_origin("algorithm")
]
