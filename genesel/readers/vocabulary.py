"""The names that people give to columns and rows that are not expression values.

A name is compared as lower-case words, so `SampleID`, `sample.id` and `Sample ID` are one. Whole
words only: AGER, ID1, BMI1 and age-1 are genes.
"""

import re
from collections.abc import Iterable, Sequence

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
    " unigene genbank clone image mirna protein orf locus tracking ilmn"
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
    " event censored dead death relapse recurrence responder smoker smoking bmi weight height rin"
    " pmi purity depth eweight cluster tumou?r cancer control genotype histology gleason male"
    " female follow.?up n.genes unnamed.\\d+ batch.?\\d+ n.(unmapped|multimapping|ambiguous)"
    " n.no.feature no.feature ambiguous too.low.a.qual not.aligned alignment.not.unique"
)

_LABEL_NAME = re.compile(_LABEL)
_SAMPLE_ID = re.compile(f"{_SAMPLE}( ?{_ID})?")
_OTHER_ID = re.compile(f"{_PERSON}( ?{_ID})?|{_ID}|pid")
_GENE_ID = re.compile(f"{_GENE}( {_GENE})?( ?({_ID}|symbol)){{0,2}}|id ref|symbol")
_DESCRIPTION = re.compile(r"(\w+ )?(desc|descriptions?|title|annotation|definition|product)")
_TIME = re.compile(r"time|day|week|month|year|follow|surv|duration|^t\b|^(os|[pdr]fs|dss|[pd]fi)$")
_SUMMARY_NAME = re.compile(_SUMMARY)
_SAMPLE_DATA = re.compile(
    f"{_ALONE}|{_LABEL}|{_SUMMARY}|({_SAMPLE}|{_PERSON})( ?{_ID})?"
    f"|{_OPENER}( \\d*[a-z]\\w*)( \\w+){{0,3}}|([a-z]\\w* ){{1,3}}{_CLOSER}"
)
_ANNOTATION = re.compile(
    _either(
        "chr chrom chromosome start end stop strand (\\w+.)?length width position gc(.content)?"
        " (gene|tx).(start|end) biotype gweight base.mean ave.expr log.?2?.?(fc|fold.change)"
        " padj fdr (adj.)?[pq].?val(ue)? unnamed.\\d+ index id name accession"
        " (.*\\s)?(call|detection|detection.p.?val(ue)?)(.\\d+)?"
    )
    + f"|{_SUMMARY}"
)
# Nearly every gene fails this quick test: by its digits, or as prose such as "sex
# determining region Y".
_PLAUSIBLE = re.compile(
    r"^(?:(?![^ \n]++ [^ \n]++ [^ \n]++ [^(\n])(?![A-Z]++\d{3}|\d).*[^\d\n]|[Bb]atch.*|Unnamed.*)$",
    re.MULTILINE,
)
_PLAIN_WORDS = re.compile(r"[a-z]{3,}([_. ][a-z]+){0,2}(?<!_at)")  # _at ends a probe's name


def _words(name: str) -> str:
    return " ".join(_WORD.findall(_CAMEL.sub(" ", name))).lower()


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


def is_time(name: str) -> bool:
    """Whether this could be the time to an event."""
    words = _words(name)
    return bool(_TIME.search(words)) and not re.search(r"\b(age|birth)\b", words)


def is_description(name: str) -> bool:
    return bool(_DESCRIPTION.fullmatch(_words(name)))


def is_summary(name: str) -> bool:
    return bool(_SUMMARY_NAME.fullmatch(name.lower()))


def sample_data_among(names: Sequence[str]) -> set[str]:
    plausible = _PLAUSIBLE.findall("\n".join(names))
    found = {name for name in plausible if _SAMPLE_DATA.fullmatch(_words(name))}
    # A few plain words before or after many symbols or accessions are no genes, whatever they mean.
    plain = set(filter(_PLAIN_WORDS.fullmatch, plausible)) - found
    at_the_ends = plain.intersection([*names[:30], *names[-30:]])
    return found | at_the_ends if len(plain) <= min(30, len(names) // 50) else found


def labels_among(names: Iterable[str]) -> set[str]:
    return set(filter(is_label, _PLAUSIBLE.findall("\n".join(names))))


def is_gene_data(name: str) -> bool:
    return is_gene_id(name) or is_description(name) or bool(_ANNOTATION.fullmatch(_words(name)))
