"""The scikit-learn face of genesel, over the same code as the command line."""

import warnings
from collections.abc import Sequence
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.feature_selection import SelectorMixin
from sklearn.metrics import accuracy_score, r2_score
from sklearn.utils import Tags, assert_all_finite, check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from genesel.api.inputs import as_matrix, as_texts, columns_of, survival_of, with_named_columns
from genesel.core.covariates import coded, covariates_of
from genesel.core.errors import InputError
from genesel.core.outcome import Classes, Outcome, Values
from genesel.core.scales import judged_scale, stated_scale
from genesel.core.study import Study, by_position
from genesel.core.training import Training
from genesel.core.wording import amount, listing
from genesel.datasets.cells import as_atlas
from genesel.datasets.design import designed
from genesel.evaluation.survival import harrells_c
from genesel.kernels.arrays import Floats, Mask, Names
from genesel.methods.predictors import c45
from genesel.pipeline.feasibility import refuse_unfeasible
from genesel.pipeline.fitting import EVERYTHING, fit, search_seed
from genesel.pipeline.gene_lists import with_lists_read
from genesel.pipeline.model import Predictions
from genesel.pipeline.pool import candidates_of, make_pool
from genesel.settings.classifiers import C45, DEFAULT_PREDICTORS
from genesel.spec.loading import load_method

Section = str | dict[str, Any] | None


class _Estimator(BaseEstimator):
    def _values(self, X: ArrayLike, reset: bool) -> Any:
        if not reset:
            check_is_fitted(self)
        accepts = self.__sklearn_tags__().input_tags
        rules: dict[str, Any] = {
            "accept_sparse": accepts.sparse and "csr",
            "ensure_all_finite": "allow-nan" if accepts.allow_nan else True,
        }
        X = with_named_columns(X)
        return as_matrix(validate_data(self, X, reset=reset, dtype=np.float64, order="C", **rules))

    def _gene_names(self) -> Names:
        named = getattr(self, "feature_names_in_", None)
        return by_position("gene", self.n_features_in_) if named is None else named.astype(str)

    def _labels(self, y: ArrayLike | None) -> NDArray:
        if y is None:
            raise ValueError("This estimator requires y to be passed, but the target y is None.")
        assert_all_finite(labels := column_or_1d(y, warn=True), input_name="y")
        return labels

    def _classes(self, y: ArrayLike) -> Classes:
        labels = self._labels(y)
        check_classification_targets(labels)
        self.classes_, codes = np.unique(labels, return_inverse=True)
        return Classes(codes, tuple(map(str, self.classes_)))


class _Selector(SelectorMixin, _Estimator):
    """The parameters are the spec's keys of the same names, and `random_state` is its `seed`."""

    _kind: ClassVar[str]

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
        reference: int | Sequence[str] | None = None,
        positive: Any = None,
        sensitivity: float | None = None,
        specificity: float | None = None,
        prevalence: float | None = None,
        horizon: float | None = None,
        counts: bool | None = None,
        cells: bool | None = None,
        most_cells: int | None = None,
        min_expression: float | None = None,
        max_expression: float | None = None,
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
        self.reference = reference
        self.positive = positive
        self.sensitivity = sensitivity
        self.specificity = specificity
        self.prevalence = prevalence
        self.horizon = horizon
        self.counts = counts
        self.cells = cells
        self.most_cells = most_cells
        self.min_expression = min_expression
        self.max_expression = max_expression
        self.random_state = random_state

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        groups: ArrayLike | None = None,
        cohorts: ArrayLike | None = None,
        covariates: Any = None,
    ) -> Self:
        """`groups` marks replicates, such as one patient's, and `cohorts` studies or batches."""
        values, outcome = self._values(X, reset=True), self._outcome(y)
        n_samples = values.shape[0]
        if len(outcome) != n_samples:
            raise InputError(f"X has {amount(n_samples, 'row')}, and y has {len(outcome):,}.")
        if n_samples == 1:
            raise InputError("Genes cannot be selected from one sample.")
        study = Study(
            type(self).__name__,
            values,
            self._gene_names(),
            by_position("sample", n_samples),
            outcome,
            stated_scale(judged_scale(values), self.counts),
            groups=as_texts(groups, "groups", n_samples),
            cohorts=as_texts(cohorts, "cohorts", n_samples),
            covariates=columns_of(covariates, n_samples),
        )
        method = self._method()
        study, design = designed(as_atlas(study, method))
        method, remarks = with_lists_read(method, study)
        for remark in remarks:
            warnings.warn(remark, stacklevel=2)
        refuse_unfeasible(method, design)
        pool = make_pool(study.values, design, candidates_of(method, study), method)
        fitted = fit(pool, method, self._seed(), EVERYTHING)
        self.model_, self._covariates = fitted.model, covariates_of(study.covariates)
        self.apparent_accuracy_ = 100 * fitted.apparent_accuracy()
        self.genes_ = study.genes[self.model_.panel].tolist()
        self.support_ = np.isin(np.arange(len(study.genes)), self.model_.panel)
        return self

    def transform(self, X: ArrayLike) -> Any:
        """The panel's values as they were judged: normalised, and with their gaps filled."""
        chain = self.model_.chain if hasattr(self, "model_") else check_is_fitted(self)
        values = chain(self._values(X, reset=False))[:, np.argsort(chain.genes)]
        return values.astype(np.float32) if getattr(X, "dtype", None) == np.float32 else values

    def _outcome(self, y: ArrayLike) -> Outcome:
        raise NotImplementedError

    def _method(self) -> Any:
        choices = self.get_params(deep=False)
        del choices["random_state"], choices["counts"]
        if self._kind != Classes.kind and choices["classifier"] is None:
            choices["classifier"] = DEFAULT_PREDICTORS[self._kind]().name
        return load_method(choices, type(self).__name__)

    def _seed(self) -> int:
        state = self.random_state
        is_seed = isinstance(state, int | np.integer)
        seed = state if is_seed else check_random_state(state).randint(2**31)
        return search_seed(int(seed), trial=0)  # type: ignore[arg-type]

    def _predictions(self, X: ArrayLike, together: bool, covariates: Any) -> Predictions:
        values = self._values(X, reset=False)
        columns = columns_of(covariates, values.shape[0])
        mode: Any = "together" if together else "alone"
        predictions = self.model_.predict(values, coded(self._covariates, columns), mode)
        if flags := predictions.flags[predictions.flags != ""].tolist():
            count = amount(len(flags), "sample")
            warnings.warn(f"Do not trust the answer for {count}: {listing(flags)}.", stacklevel=3)
        return predictions

    def _get_support_mask(self) -> Mask:
        check_is_fitted(self)
        return self.support_

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = tags.target_tags.required = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


class GeneSelector(ClassifierMixin, _Selector):
    """Chooses a gene panel, and classifies with it. Its defaults select as `genesel select` does.

    Genes are named by a DataFrame's columns, or else as gene_1, gene_2 and so on. Each row is
    predicted alone, unless `together` says that the rows are one new cohort.

    After `fit`: `genes_` (names, in the order chosen), `support_`, and `apparent_accuracy_`, the
    search's own score in percent. For an honest accuracy, cross-validate the whole selector.
    """

    _kind = "classes"

    def predict(self, X: ArrayLike, together: bool = False, covariates: Any = None) -> NDArray:
        best = self._predictions(X, together, covariates).predicted
        return self.classes_[best]

    def predict_proba(self, X: ArrayLike, together: bool = False, covariates: Any = None) -> Floats:
        return self._predictions(X, together, covariates).scores

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: Any = None, **how: Any) -> float:
        """The accuracy. `how` is as for `predict`."""
        return accuracy_score(y, self.predict(X, **how), sample_weight=sample_weight)

    def _outcome(self, y: ArrayLike) -> Outcome:
        classes = self._classes(y)
        if len(classes.names) < 2:
            raise InputError("Genes cannot be selected for one class: y needs at least two.")
        return classes


class RegressionSelector(RegressorMixin, _Selector):
    """As `GeneSelector`, for a continuous outcome."""

    _kind = "values"

    def predict(self, X: ArrayLike, together: bool = False, covariates: Any = None) -> Floats:
        return self._predictions(X, together, covariates).predicted

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: Any = None, **how: Any) -> float:
        """R squared. `how` is as for `predict`."""
        return r2_score(y, self.predict(X, **how), sample_weight=sample_weight)

    def _outcome(self, y: ArrayLike) -> Outcome:
        return Values(self._labels(y).astype(np.float64))


class SurvivalSelector(_Selector):
    """As `GeneSelector`, for survival. As in scikit-survival, y holds (event, time) records."""

    _kind = "survival"

    def predict(self, X: ArrayLike, together: bool = False, covariates: Any = None) -> Floats:
        """The risk: the log of the relative hazard."""
        return self._predictions(X, together, covariates).predicted

    def score(
        self, X: ArrayLike, y: ArrayLike, together: bool = False, covariates: Any = None
    ) -> float:
        """Harrell's C."""
        return harrells_c(survival_of(y), self.predict(X, together, covariates))

    def _outcome(self, y: ArrayLike) -> Outcome:
        return survival_of(y)


class C45Classifier(ClassifierMixin, _Estimator):
    """C4.5, exactly as Weka's J48 with its defaults. After `fit`: `tree_` and `rules()`."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        values, classes = self._values(X, reset=True), self._classes(y)
        if len(classes) != len(values):
            raise InputError(f"X has {amount(len(values), 'row')}, and y has {len(classes):,}.")
        self.tree_ = c45.fit(Training(values, classes, np.arange(len(values))), C45(), seed=0)
        return self

    def predict(self, X: ArrayLike) -> NDArray:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def predict_proba(self, X: ArrayLike) -> Floats:
        values = self._values(X, reset=False)
        return self.tree_.scores(values)

    def rules(self) -> str:
        check_is_fitted(self)
        return self.tree_.rules(self._gene_names().tolist(), list(map(str, self.classes_)))
