"""The files of `validate`."""

import pandas as pd

from genesel.evaluation.metrics import metric_rows
from genesel.evaluation.validation import Validation
from genesel.report.csv_text import to_csv
from genesel.report.files import Report


def validation_report(validation: Validation) -> Report:
    rows = metric_rows({"panel": validation.held}, validation.question, validation.cohorts)
    metrics = pd.DataFrame(rows)
    return Report("", metrics, {"metrics": metrics}, {"metrics.csv": to_csv(metrics)}, [])
