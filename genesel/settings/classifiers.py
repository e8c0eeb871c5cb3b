"""The settings of each classifier."""

from typing import Annotated, Literal

from pydantic import Field

from genesel.settings.base import Count, Settings


class Knn(Settings):
    """Euclidean nearest neighbours. Its fitness is leave-one-out."""

    name: Literal["knn"] = "knn"
    k: Count = 3
    """Neighbours that vote. A tied vote goes to the nearest of the tied classes."""
    bonus: float = Field(0.01, ge=0, lt=1)
    """Weight of the class separation in the fitness, where it breaks ties."""


class CrossValidated(Settings):
    folds: int = Field(5, ge=2, le=100)
    """Folds of the cross-validation that scores a subset in a search."""


class Logistic(CrossValidated):
    """Class-weighted logistic regression: the recommended classifier."""

    name: Literal["logistic"] = "logistic"


class C45(CrossValidated):
    """C4.5, exactly as Weka's J48 with its defaults."""

    name: Literal["c45"] = "c45"


Classifier = Annotated[Logistic | Knn | C45, Field(discriminator="name")]
