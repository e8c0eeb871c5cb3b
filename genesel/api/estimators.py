"""The scikit-learn face of genesel, over the same code as the command line."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_consistent_length, check_is_fitted, validate_data

from genesel.core.scales import judged_scale
from genesel.core.study import by_position
from genesel.core.training import Training
from genesel.evaluation.splits import independent_units
from genesel.kernels.arrays import Floats
from genesel.methods.predictors import c45
from genesel.pipeline.fitting import apparent_correct, candidates_of, make_pool, search_seed, select
from genesel.settings.classifiers import C45
from genesel.spec.loading import load_method

Section = str | dict[str, Any] | None


class _Classifier(ClassifierMixin, BaseEstimator):
    def predict(self, X: ArrayLike) -> NDArray:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def _training(self, X: ArrayLike, y: ArrayLike) -> tuple[Floats, NDArray]:
        values, labels = validate_data(self, X, y, **self._array_rules())
        check_classification_targets(labels)
        self.classes_, codes = np.unique(labels, return_inverse=True)
        return values, codes

    def _samples(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        return validate_data(self, X, reset=False, **self._array_rules())

    def _array_rules(self) -> dict[str, Any]:
        finite = "allow-nan" if self.__sklearn_tags__().input_tags.allow_nan else True
        return {"dtype": np.float64, "order": "C", "ensure_all_finite": finite}

    def _gene_names(self) -> list[str]:
        return getattr(self, "feature_names_in_", by_position("gene", self.n_features_in_)).tolist()


class GeneSelector(SelectorMixin, _Classifier):
    """Chooses a gene panel, and classifies with it. Its defaults select as `genesel select` does.

    The parameters are the spec's keys of the same names, and `random_state` is its `seed`. Genes
    are named by a DataFrame's columns, or else as gene_1, gene_2 and so on.

    After `fit`: `genes_` (names, in the order chosen), `support_`, and `apparent_accuracy_`, the
    search's own score in percent. For an honest accuracy, cross-validate the whole selector.
    """

    def __init__(
        self,
        n_genes: int | None = None,
        *,
        search: Section = None,
        classifier: Section = None,
        ranking: Section = None,
        preprocess: Sequence[Section] | None = None,
        genes: Sequence[str] | None = None,
        force: Sequence[str] | None = None,
        exclude: Sequence[str] | None = None,
        random_state: int | np.random.RandomState | None = 0,
    ):
        self.n_genes = n_genes
        self.search = search
        self.classifier = classifier
        self.ranking = ranking
        self.preprocess = preprocess
        self.genes = genes
        self.force = force
        self.exclude = exclude
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """`groups` marks samples that belong together, such as one patient's."""
        values, codes = self._training(X, y)
        check_consistent_length(values, groups)
        if len(self.classes_) < 2:
            raise ValueError("Genes cannot be selected for one class: y needs at least two.")
        choices = self.get_params()
        state = choices.pop("random_state")
        seed = (
            state
            if isinstance(state, int | np.integer)
            else check_random_state(state).randint(2**31)
        )
        seed = search_seed(int(seed), trial=0)
        method, names = load_method(choices, type(self).__name__), self._gene_names()

        candidates = candidates_of(method, names, judged_scale(values) == "counts")
        units = independent_units(values, None if groups is None else np.asarray(groups))
        pool = make_pool(values, codes, units, candidates, method)
        model, found = select(pool, method, seed)
        self.model_ = model.detached()
        self.apparent_accuracy_ = 100 * apparent_correct(pool, found, method, seed) / len(codes)
        self.genes_ = [names[column] for column in model.columns]
        self.support_ = np.isin(np.arange(len(names)), model.columns)
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        values = self._samples(X)
        return self.model_.scores(values)

    def _get_support_mask(self) -> NDArray[np.bool_]:
        check_is_fitted(self)
        return self.support_

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


class C45Classifier(_Classifier):
    """C4.5, exactly as Weka's J48 with its defaults. After `fit`: `tree_` and `rules()`."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        values, codes = self._training(X, y)
        data = Training.of_classes(values, codes, np.arange(len(codes)), len(self.classes_))
        self.tree_ = c45.fit(data, C45(), seed=0)
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        values = self._samples(X)
        return self.tree_.scores(values)

    def rules(self) -> str:
        check_is_fitted(self)
        return self.tree_.rules(self._gene_names(), [str(name) for name in self.classes_])
