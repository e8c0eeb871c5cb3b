"""The Methods paragraph of a paper, from what really ran."""

from collections.abc import Iterator

import numpy as np

from genesel.core.outcome import Classes, Outcome
from genesel.core.wording import amount
from genesel.evaluation.metrics import COVARIATES, Assessment
from genesel.experiment.panel import Panel
from genesel.experiment.versions import versions
from genesel.methods.preprocessing.steps import Filling, Step
from genesel.pipeline.pool import pool_size
from genesel.report.kinds.contract import kind_of
from genesel.report.model_sections import panel_rule
from genesel.report.page import Section
from genesel.report.performance import MODELS
from genesel.report.spelling import series
from genesel.settings.base import MethodSettings
from genesel.settings.estimators import Bootstrap, Bootstrap632Plus, Holdout, KFold

_MOST_NAMED_CLASSES = 8
_PLACING = "A cohort left out was brought to the model's scale without its outcomes."
_REFERENCES = {
    "Ambroise and McLachlan 2002": "Selection bias in gene extraction on the basis of microarray"
    " gene-expression data. PNAS 99:6562.",
    "Chen et al. 2014": "Gene selection for cancer identification: a decision tree model empowered"
    " by particle swarm optimization algorithm. BMC Bioinformatics 15:49.",
    "Clopper and Pearson 1934": "The use of confidence or fiducial limits illustrated in the case"
    " of the binomial. Biometrika 26:404.",
    "Cox 1972": "Regression models and life-tables. J R Stat Soc B 34:187.",
    "DeLong et al. 1988": "Comparing the areas under two or more correlated receiver operating"
    " characteristic curves: a nonparametric approach. Biometrics 44:837.",
    "Efron and Tibshirani 1997": "Improvements on cross-validation: the .632+ bootstrap method."
    " J Am Stat Assoc 92:548.",
    "Harrell et al. 1982": "Evaluating the yield of medical tests. JAMA 247:2543.",
    "Jirapech-Umpai and Aitken 2005": "Feature selection and classification for microarray data"
    " analysis: evolutionary methods for identifying predictive genes. BMC Bioinformatics 6:148.",
    "Quinlan 1993": "C4.5: Programs for Machine Learning. Morgan Kaufmann.",
    "Tibshirani 1996": "Regression shrinkage and selection via the lasso. J R Stat Soc B 58:267.",
    "Uno et al. 2007": "Evaluating prediction rules for t-year survivors with censored regression"
    " models. J Am Stat Assoc 102:527.",
    "Vickers and Elkin 2006": "Decision curve analysis: a novel method for evaluating prediction"
    " models. Med Decis Making 26:565.",
}


def methods_section(sentences: list[str]) -> Section:
    own = versions()
    libraries = ", ".join(f"{name} {own[name]}" for name in own if name != "genesel")
    text = " ".join([*filter(None, sentences), f"We used genesel {own['genesel']} ({libraries})."])
    cited = tuple(f"{key}. {work}" for key, work in _REFERENCES.items() if key in text)
    return Section("Methods", text, bullets=cited)


def methods_file(section: Section) -> dict[str, bytes]:
    return {
        "methods.txt": "\n\n".join([section.text, *section.bullets]).encode(errors="replace")
        + b"\n"
    }


def selection_methods(panel: Panel) -> Section:
    sentences = [*_data(panel), *_selection(panel), panel_rule(panel)]
    if assessment := panel.assessment:
        sentences += [
            f"Performance was estimated by {splitting(panel)}. All fitting and every choice among"
            " the candidate genes were repeated inside each split (Ambroise and McLachlan 2002).",
            _PLACING if panel.data.design.across_cohorts and not panel.data.study.cells else "",
            *_rivals(assessment),
            *interval_methods(assessment),
        ]
    if shuffles := panel.result.shuffles:
        sentences.append(f"The p-value is from {amount(len(shuffles), 'shuffle')} of the outcome.")
    return methods_section([*sentences, f"The random seed was {panel.settings.seed}."])


def splitting(panel: Panel) -> str:
    estimator, design = panel.settings.estimator, panel.data.design
    unit = "cohort" if design.across_cohorts else "sample"
    unit = "group" if unit == "sample" and design.groups.max() + 1 < len(design) else unit
    kept = "" if unit == "sample" else f", each {unit} kept whole"
    if isinstance(estimator, KFold):
        folds = min(estimator.folds, design.blocks.max() + 1)
        text = (
            f"stratified {folds}-fold cross-validation with {amount(estimator.repeats, 'repeat')}"
        )
    elif isinstance(estimator, Bootstrap):
        name = ".632+" if isinstance(estimator, Bootstrap632Plus) else ".632"
        text = (
            f"the {name} bootstrap (Efron and Tibshirani 1997) of {estimator.resamples} resamples"
        )
    elif isinstance(estimator, Holdout):
        text = "the study's own test set" if design.is_test is not None else "a random test set"
    else:
        text, kept = f"leaving out each {unit} in turn", ""
    trials = panel.settings.trials
    return text + kept + (f", in each of {trials} trials" if trials > 1 else "")


def outcome_in_words(outcome: Outcome) -> str:
    if isinstance(outcome, Classes) and len(outcome.names) > _MOST_NAMED_CLASSES:
        sizes = outcome.sizes
        return f"{len(sizes)} classes of {sizes.min():,} to {sizes.max():,} samples"
    return outcome.describe()


def normalisation(steps: tuple[Step, ...]) -> str:
    done = [step.describe() for step in steps if not isinstance(step, Filling)]
    return f"The values were {series(done)}." if done else "The values were used as supplied."


def interval_methods(assessment: Assessment) -> Iterator[str]:
    held, of_classes = assessment.held, not np.isnan(assessment.figure("accuracy").estimate)
    yield kind_of(held.outcome).METHODS
    if not held.locked:
        basis = " (DeLong et al. 1988, for the AUC)" if of_classes else ""
        yield (
            f"The 95% intervals follow from each independent sample's influence{basis}, widened"
            " for the overlap of the training sets."
        )
    elif of_classes:
        yield (
            "The 95% intervals are exact for proportions (Clopper and Pearson 1934), and DeLong's"
            " for the AUC (DeLong et al. 1988)."
        )
    else:
        yield "The 95% intervals follow from each independent sample's influence."
    if assessment.cohorts:
        yield "Figures are means over the cohorts, and their intervals allow for their spread."
    if assessment.question.positive is not None:
        yield "Net benefit is as in Vickers and Elkin 2006."


def _data(panel: Panel) -> Iterator[str]:
    study, design = panel.data.study, panel.data.design
    sizes = f"{amount(len(design), 'sample')} and {amount(len(study.genes), 'gene')}"
    cohorts = f" from {len(panel.data.cohorts)} cohorts" if design.cohorts is not None else ""
    yield f"The data were {sizes}{cohorts}, with {outcome_in_words(design.outcome)}."
    if study.cells:
        yield (
            f"They were single cells, sampled evenly by type and donor if there were over"
            f" {panel.settings.most_cells:,}. The search saw log(1 + counts per 10,000)."
        )
    if panel.settings.shuffle:
        yield "The outcome was shuffled, to show what chance gives."
    yield normalisation(panel.model.chain.steps)
    if len(panel.references):
        yield f"The reference genes were {series(study.genes[panel.references].tolist())}."
    if panel.has_offsets:
        yield (
            "Each cohort's offset in each gene was estimated from comparisons within the training"
            " cohorts and removed, and genes with small offsets were preferred. A held-out cohort's"
            " offsets were estimated without its outcomes, together with its mix of them."
        )
    if isinstance(study.values, np.ndarray) and np.isnan(study.values.sum()):
        yield "Missing values were filled in from the training samples."


def _selection(panel: Panel) -> Iterator[str]:
    settings, study = panel.settings, panel.data.study
    if settings.genes:
        yield f"Only {amount(len(settings.genes), 'gene')}, given beforehand, could be chosen."
    if settings.force:
        yield f"Every panel had to hold {series(settings.force)}."
    if settings.exclude:
        yield f"We excluded {amount(len(settings.exclude), 'gene')}."
    if size := pool_size(settings):
        yield f"The best {size:,} genes by {settings.ranking.method.replace('_', ' ')} were kept."
    limit = f" (of at most {settings.n_genes})" if settings.n_genes else ""
    search = _in_words(settings.search, settings.search.algorithm)
    yield f"The panel of {amount(len(panel.columns), 'gene')}{limit} was taken with {search}."
    names = list(study.covariates)
    covariates = f", with {series(names)} always in it (gaps got the mean)" if names else ""
    yield f"The model was {_in_words(settings.classifier, settings.classifier.name)}{covariates}."
    if settings.classifier.calibrated:
        yield "It was calibrated by an inner cross-validation that also repeated the search."


def _rivals(assessment: Assessment) -> Iterator[str]:
    words = MODELS | {COVARIATES: "the covariates alone"}
    cited = {"lasso": " (Tibshirani 1996)"}
    rivals = [words[m] + cited.get(m, "") for m in list(assessment.models)[1:] if m in words]
    if rivals:
        lasso = assessment.models.get("lasso", assessment.held)
        fewer = " (for models of all genes, the first repeat)" * (len(lasso) < len(assessment.held))
        yield f"On the same splits{fewer}, it was compared with {series(rivals)}."


def _in_words(method: MethodSettings, name: str) -> str:
    values = method.model_dump(exclude={"algorithm", "name", "folds"}, exclude_none=True)
    told = ", ".join(f"{key} {value}" for key, value in values.items())
    return (method.in_words or f"the method '{name}'") + (f" (with {told})" if told else "")
