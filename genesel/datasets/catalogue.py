"""The data sets that genesel knows by name. A spec is checked against it, so no NumPy here."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Entry:
    samples: int
    genes: int
    classes: int | None  # None for survival
    study: str
    notes: tuple[str, ...] = ()  # caveats that belong beside any result
    bundled: bool = True  # or else downloaded on first use
    cohorts: str | None = None  # the array that names them


_ONE_T_CELL = "Only one test sample is ALL-T."
_REPRO = (
    "The class REPRO is four replicate arrays of the lines K562 and MCF7, which also stand under"
    " LEUKEMIA and BREAST, so held-out samples are not all independent."
)
_INFERRED = "Class names are inferred from the class sizes."
_COPIES = "Samples 10 and 73 are near-identical in the source, and so are 18 and 19."
_TWINS = "sample_11 and sample_170 are identical, as in the source."
_LUNGS = "Which of the two lung classes is which is unconfirmed."
_PROSTATE = "The GEMS table has the same samples with 10,509 genes."
_STAND_IN = (
    "gcm stands in for the clinical set of Chen et al. 2014, which could not be obtained. Its genes"
    " were filtered beforehand on all samples (de Souto 2008)."
)
_OWN_SCALES = "Each cohort is on its source's scale: four are linear and seven are logs."
_TREATMENTS = "Times are in years. The column 'treatment' is CHOP or R-CHOP."

CATALOGUE = {
    "leukemia": Entry(72, 5302, 3, "Golub 1999", (_ONE_T_CELL,)),
    "leukemia_full": Entry(72, 7070, 3, "Golub 1999", (_ONE_T_CELL,), bundled=False),
    "nci60": Entry(61, 6830, 9, "Ross 2000", (_REPRO,)),
    "srbct": Entry(83, 2308, 4, "Khan 2001", (_COPIES,)),
    "9_tumors": Entry(60, 5726, 9, "Staunton 2001", (_INFERRED,)),
    "11_tumors": Entry(174, 12533, 11, "Su 2001", (_TWINS, _LUNGS)),
    "brain_tumor1": Entry(90, 5920, 5, "Pomeroy 2002"),
    "brain_tumor2": Entry(50, 10367, 4, "Nutt 2003"),
    "dlbcl": Entry(77, 5469, 2, "Shipp 2002"),
    "leukemia1": Entry(72, 5327, 3, "Golub 1999"),
    "leukemia2": Entry(72, 11225, 3, "Armstrong 2002"),
    "lung_cancer": Entry(203, 12600, 5, "Bhattacharjee 2001", (_INFERRED,)),
    "prostate_tumor": Entry(102, 5966, 2, "Singh 2002", (_PROSTATE,)),
    "gcm": Entry(190, 1353, 14, "Ramaswamy 2001", (_STAND_IN,)),
    "tuberculosis": Entry(425, 8000, 2, "11 blood studies", (_OWN_SCALES,), cohorts="cohort"),
    "lymphoma": Entry(414, 2131, None, "Lenz 2008", (_TREATMENTS,)),
}
