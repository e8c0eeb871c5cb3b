"""The settings of each classifier."""

from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field, Tag
from pydantic.json_schema import SkipJsonSchema

from genesel.settings.base import ANY_OUTCOME, Count, MethodSettings
from genesel.settings.own import BUILT_IN, OWN, Own, by_origin


class ClassifierSettings(MethodSettings):
    takes_covariates: ClassVar[bool] = False
    calibrated: ClassVar[bool] = False  # its probabilities get a cross-fitted temperature
    most_samples: ClassVar[int | None] = None
    has_own_fitness: ClassVar[bool] = False  # a compiled one; else it is refitted for each subset
    draws_tree: ClassVar[bool] = False
    narrows: ClassVar[bool] = False  # its panel is only the genes that it comes to use


class Knn(ClassifierSettings):
    """Euclidean nearest neighbours. Its fitness is leave-one-out."""

    in_words = "k nearest neighbours"
    has_own_fitness = True
    most_samples = 10_000  # its fitness holds a distance for every pair
    name: Literal["knn"] = "knn"
    k: Count = 3
    """Neighbours that vote. A tied vote goes to the nearest of the tied classes."""
    bonus: float = Field(0.01, ge=0, lt=1)
    """Weight of the class separation in the fitness, where it breaks ties."""


class CrossValidated(ClassifierSettings):
    folds: int = Field(5, ge=2, le=100)
    """Folds of the cross-validation that scores a subset in a search."""


class Logistic(CrossValidated):
    """Class-weighted logistic regression: the recommended classifier."""

    in_words = "a class-weighted ridge logistic regression on a monotone curve of each gene"
    takes_covariates = True
    calibrated = True
    name: Literal["logistic"] = "logistic"


class Cox(ClassifierSettings):
    """Cox's proportional hazards with a ridge penalty: the model for survival."""

    in_words = "a ridge Cox regression (Cox 1972) on genes that were logged if skewed, and clipped"
    outcomes = frozenset({"survival"})
    takes_covariates = True
    calibrated = True
    name: Literal["cox"] = "cox"


class Linear(ClassifierSettings):
    """Ridge regression: the model for a continuous outcome."""

    in_words = "a ridge regression on genes that were logged if skewed, and clipped"
    outcomes = frozenset({"values"})
    takes_covariates = True
    calibrated = True
    name: Literal["linear"] = "linear"


class TunedLasso(CrossValidated):
    """The lasso, for any outcome. Inner folds choose its penalty, and so its genes."""

    outcomes = ANY_OUTCOME
    takes_covariates = True
    narrows = True
    name: Literal["lasso"] = "lasso"


class C45(CrossValidated):
    """C4.5, exactly as Weka's J48 with its defaults."""

    in_words = "a C4.5 tree (Quinlan 1993)"
    has_own_fitness = True
    draws_tree = True
    narrows = True
    most_samples: ClassVar[int] = 2**16 - 1  # ranks have 16 bits
    name: Literal["c45"] = "c45"


class Svm(CrossValidated):
    """Linear support vector machines, one a pair of classes, on genes scaled to 0..1."""

    in_words = "a linear support vector machine"
    name: Literal["svm"] = "svm"
    c: float = Field(1.0, ge=1e-6, le=1000)
    """Cost of a sample on the wrong side of the margin."""
    balanced: bool = False
    """Give each class the same total weight."""


class NaiveBayes(CrossValidated):
    """Naive Bayes with a normal distribution for each gene and class."""

    in_words = "Gaussian naive Bayes"
    name: Literal["naive_bayes"] = "naive_bayes"


class Cart(CrossValidated):
    """A Gini tree with cost-complexity pruning."""

    in_words = "a pruned Gini tree"
    name: Literal["cart"] = "cart"
    pruning_folds: int = Field(5, ge=2, le=100)
    """Folds of the cross-validation that chooses how far to prune."""


class Bpnn(CrossValidated):
    """A network with one sigmoid layer, trained by back-propagation."""

    in_words = "a neural network with one hidden layer"
    name: Literal["bpnn"] = "bpnn"
    hidden: int = Field(32, ge=1, le=1000)
    """The most hidden units. Below that there are (genes + classes) / 2."""
    epochs: int = Field(100, ge=3, le=100_000)
    """Passes over the training samples."""


class Som(CrossValidated):
    """A self-organising map of hexagonal units, labelled by the samples that they win."""

    in_words = "a self-organising map"
    name: Literal["som"] = "som"
    width: int = Field(8, ge=1, le=30)
    """Units in a row of the map."""
    height: int = Field(6, ge=1, le=30)
    """Rows of the map."""


class Airs(CrossValidated):
    """The artificial immune recognition system AIRS2."""

    in_words = "an artificial immune recognition system"
    name: Literal["airs"] = "airs"
    k: Count = 3
    """Memory cells that vote."""


class OwnClassifier(CrossValidated, Own):
    """A registered scikit-learn estimator. Other keys are its parameters."""

    named_by = "name"
    name: str


_BuiltIn = Annotated[
    Logistic | TunedLasso | Knn | C45 | Svm | NaiveBayes | Cart | Bpnn | Som | Airs | Cox | Linear,
    Field(discriminator="name"),
]
Classifier = Annotated[
    Annotated[_BuiltIn, Tag(BUILT_IN)] | Annotated[SkipJsonSchema[OwnClassifier], Tag(OWN)],
    by_origin("name"),
]

DEFAULT_PREDICTORS: dict[str, Any] = {"classes": Logistic, "survival": Cox, "values": Linear}
