"""The names that people give to columns and rows that are not expression values.

A name is compared as lower-case words, so `SampleID`, `sample.id` and `Sample ID` are one. Whole
words only: AGER, ID1, BMI1 and age-1 are genes.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import filterfalse

_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_WORD = re.compile(r"[^\W_]+")


def _either(words: str) -> str:
    return f"(?:{'|'.join(words.split())})"


_ID = _either("ids? names? no nr num number code identifier accession barcode")
_SUMMARY = _either("total sum mean average median grand.total")
_SAMPLE = _either("samples? specimen array chip run library gsm geo cell.line")
_PERSON = _either("patient subject donor case individual participant animal mouse")
_GENE = _either(
    "genes? probes? probe.?set features? transcript ensembl entrez entrez.?gene hgnc hugo refseq"
    " unigene genbank clone image mirna (majority.)?protein orf locus tracking ilmn"
)
_LABEL = _either(
    "class(es)? labels? diagnosis dx target y phenotype condition group subtype type outcome status"
    " response category disease disease.(state|status) (class|true).label (cancer|tumou?r).type"
)
# These mean sample data also as the first word of several: age_at_surgery.
_OPENER = _either(
    "age sex gender batch patient subject donor sample diagnosis label outcome survival days months"
    " years stage grade smoking treatment cohort is has os pfs dfs rfs dss pfi dfi pct percent"
)
# And these as the last: er_status.
_CLOSER = _either(
    "id status age stage grade batch label class code score date time days months years event"
    " purity size weight reads counts encoded"
)
_ALONE = _either(
    "id idx index row no nr pid name barcode age sex gender race ethnicity batch plate lane well"
    " site cent(er|re) cohort study split fold replicate rep pair time timepoint time.point day"
    " week month year date visit dose treatment treated tissue stage grade survival os pfs dfs rfs"
    " dss pfi dfi event censored dead death relapse recurrence responder smoker smoking bmi weight"
    " height rin pmi purity depth eweight cluster tumou?r cancer control genotype histology"
    " gleason male female follow.?up n.genes unnamed.\\d+ batch.?\\d+"
    " n.?(count|feature)s?.\\w+ \\w+.clusters? leiden louvain n.(umis?|genes.by.counts)"
)

_LABEL_NAME = re.compile(_LABEL)
_SAMPLE_ID = re.compile(f"{_SAMPLE}( ?{_ID})?")
_OTHER_ID = re.compile(f"{_PERSON}( ?{_ID})?|{_ID}|pid")
_GENE_ID = re.compile(f"{_GENE}( {_GENE})?( ?({_ID}|symbol)){{0,2}}|id ref|symbol")
_ROW_NAMES = re.compile(r"|x|v1|unnamed \d+|index|row( ?names?)?|no")
_DESCRIPTION = re.compile(r"(\w+ )?(desc|descriptions?|title|annotation|definition|product)")
_TIME = re.compile(r"time|day|week|month|year|follow|surv|duration|^t\b|^(os|[pdr]fs|dss|[pd]fi)$")
_SUMMARY_NAME = re.compile(f"{_SUMMARY}|sd|std|stdev|sem|variance|cv|min|max|lod|u?l?loq")
_TEST_RESULT = re.compile(r"log ?2? ?(fc|fold change)|padj|fdr|(adj )?[pq] ?val(ue)?")
_STATISTIC = re.compile(
    r"^([tbfzpq]|lr)$|\b(log ?2?)?"
    + _either(
        "mean avg ave average median sum total min max sd std stdev se sem var variance cv fc lfc"
        " fold ratio diff score rank stat statistic test p.?val(ue)?s? q.?val(ue)? fdr padj vs"
        " dispersion pct percent len"
    )
    + r"\d?\b"
)
# Those that a model is most likely to want come first.
_CYCLES = re.compile(r"c[tqpт]( value)?|crt")
_MEASURES = [
    _CYCLES,
    re.compile(r"unstranded|((raw|read|est|expected|num) ?)?(counts?|reads)|npx"),
    re.compile(r"values?|tpm|(gene )?expr(ession)?( value| level)?|intensity|signal|abundance"),
    re.compile(
        r"stranded (first|second)|(pme |log ?2? )?(tpm|[fr]pkm|cpm)( \w+){0,2}|coverage|c[tq] mean"
        r"|normali[sz]ed (count|expression|value)s?|scaled estimate|reads per million.*"
        r"|posterior mean count"
    ),
]
_LONG_GENES = re.compile(r"(target|assay|detector|analyte|marker|variable|olink)( name| id)?")
_SYMBOL = re.compile(r".*symbol.*|gene|(external )?gene names?|name|assay")
# Laboratory tests and scores that are spelt as genes are. Some are genes' symbols too.
_TESTS = """PSA psa fPSA tPSA Ki67 KI67 ki67 Ki-67 Ki.67 LDH ldh CRP crp CEA AFP CA125 CA-125
CA19-9 CA15-3 RBC PLT HGB Hb Hgb HbA1c ALT ALP ALB AST eGFR HDL LDL SBP DBP
IPI NPI TMB MSI TNM FEV1 ER PR HER2 IC50 AUC TSH FSH LH FT3 FT4 fT3 fT4 hCG HCG BNP
hsCRP BUN GFR GGT INR PTT aPTT APTT HCT MCV MCH MCHC MPV RDW ANC NLR ESR VLDL FVC LVEF BSA SUV
SUVmax MELD SOFA APACHE MoCA DAS28 SLEDAI PASI"""
TESTS = frozenset(_TESTS.split())
# No assay measures these as it might PSA, so they are no genes even in a small panel.
_FINDINGS = "WBC ECOG KPS MMSE NYHA NIHSS EDSS UPDRS"
FINDINGS = frozenset(_FINDINGS.split())
EMBEDDING = re.compile(r"^(X_)?(UMAP|umap|tSNE|[tT]sne|PC|pca|harmony)[_.]?\d+$|_w?snn_res")
_SAMPLE_DATA = re.compile(
    f"{_ALONE}|{_LABEL}|{_SUMMARY}|({_SAMPLE}|{_PERSON})( ?{_ID})?"
    f"|{_OPENER}( \\d*[a-z]\\w*)( \\w+){{0,3}}|([a-z]\\w* ){{1,3}}{_CLOSER}"
)
_ANNOTATION = re.compile(
    _either(
        "chr chrom chromosome start end stop strand (\\w+.)?length width position gc(.content)?"
        " (gene|tx).(start|end) biotype gweight base.mean ave.expr log.?2?.?(fc|fold.change)"
        " padj fdr lfc.?se stat log.?cpm (eff|effective).?len(gth)?"
        " (adj.)?[pq].?val(ue)? unnamed.\\d+ index id name accession"
        " (.*\\s)?(call|detection|detection.p.?val(ue)?)(.\\d+)?"
    )
    + f"|{_SUMMARY}"
)
_DIGITS, _NUMBERED = frozenset("0123456789"), frozenset(["Batch", "batch", "Unnam"])
_STARTS = frozenset(word[:3].upper() for word in re.findall("[a-z]+", _SAMPLE_DATA.pattern))
_PROSE = re.compile(r"[^ ]++ [^ ]++ [^ ]++ [^(]|[A-Z]++\d{3}|\d")


def _words(name: str) -> str:
    if name.isupper() and name.isalnum():  # as most genes are
        return name.lower()
    return " ".join(_WORD.findall(_CAMEL.sub(" ", name))).lower()


def _plausible(names: Iterable[str]) -> list[str]:
    """Nearly every gene fails this: by its digits, or as prose such as sex determining region Y."""
    ending_in_words = [name for name in names if name[-1:] not in _DIGITS or name[:5] in _NUMBERED]
    words = [n for n in ending_in_words if n[:3] in _STARTS or not (n.isupper() and n.isalnum())]
    return list(filterfalse(_PROSE.match, words))


def is_label(name: str) -> bool:
    return bool(_LABEL_NAME.fullmatch(_words(name)))


def is_sample_id(name: str) -> bool:
    return bool(_SAMPLE_ID.fullmatch(_words(name)))


def is_other_id(name: str) -> bool:
    """An id that may name a sample, or a patient with several."""
    return bool(_OTHER_ID.fullmatch(_words(name)))


def is_gene_id(name: str) -> bool:
    return bool(_GENE_ID.fullmatch(_words(name)))


def heads_names(name: str) -> bool:
    """Whether this could stand over a column of sample or gene names."""
    return not _words(name) or is_sample_id(name) or is_other_id(name) or is_gene_id(name)


def heads_row_names(name: str) -> bool:
    """Whether R, pandas or a spreadsheet may have put this over its row names or numbers."""
    return name == "...1" or bool(_ROW_NAMES.fullmatch(_words(name)))


def is_time(name: str) -> bool:
    """Whether this could be the time to an event."""
    words = _words(name)
    return bool(_TIME.search(words)) and not re.search(r"\b(age|birth)\b", words)


def is_description(name: str) -> bool:
    return bool(_DESCRIPTION.fullmatch(_words(name)))


def is_summary(name: str) -> bool:
    return bool(_SUMMARY_NAME.fullmatch(name.lower()))


def sample_data_among(names: Sequence[str]) -> set[str]:
    return {name for name in _plausible(names) if _SAMPLE_DATA.fullmatch(_words(name))}


def is_symbol(name: str) -> bool:
    return bool(_SYMBOL.fullmatch(_words(name)))


def heads_long_genes(name: str) -> bool:
    """Whether this could stand over the genes of a long table."""
    return is_gene_id(name) or bool(_LONG_GENES.fullmatch(_words(name)))


def is_statistic(name: str) -> bool:
    """Whether this could be computed from the samples. A sample could be named so too."""
    return bool(_STATISTIC.search(_words(name)))


def is_test_result(name: str) -> bool:
    return bool(_TEST_RESULT.fullmatch(_words(name)))


def measure_rank(name: str) -> int:
    words = _words(name)
    return next((k for k, kind in enumerate(_MEASURES) if kind.fullmatch(words)), len(_MEASURES))


def is_measure(name: str) -> bool:
    """Whether this says what a column's values are, and not whose."""
    return measure_rank(name) < len(_MEASURES)


def is_cycles(name: str) -> bool:
    return bool(_CYCLES.match(_words(name))) and is_measure(name)


def labels_among(names: Iterable[str]) -> set[str]:
    return set(filter(is_label, _plausible(names)))


def is_gene_data(name: str) -> bool:
    return is_gene_id(name) or is_description(name) or bool(_ANNOTATION.fullmatch(_words(name)))
