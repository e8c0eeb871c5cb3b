"""Rows that measure the assay and not the sample: control probes, spike-ins, decoys and totals."""

import re
from collections import Counter

import numpy as np

from genesel.kernels.arrays import Mask

# As the makers of the arrays, panels, counters and search engines name them.
_CONTROL_NAME = re.compile(
    r"\n((?:AFFX[-_.]|ERCC[-_.]\d{2}|SIRV\d|(?:POS|NEG)_[A-H]\b|(?:CON|REV|DECOY|decoy|rev|contam)_"
    r"|(?:X?__)?(?:no_feature|ambiguous|too_low_aQual|not_aligned|alignment_not_unique)"
    r"|N_(?:unmapped|multimapping|noFeature|ambiguous)|Unassigned[_C]|DeprecatedCodeword"
    r"|Neg(?:Control|Prb|Probe|ative[ _]?\d)|(?:BLANK|Blank)[-_]\d|SystemControl\d|FalseCode\d"
    r"|(?:GE_Bright|Dark)Corner|\([-+]\)(?:E1A|3xSLv1|eQC)|hum_alu_at|UniSp\d|LIG_(?:POS|NEG)"
    r"|(?:Inc|Ext|Det|Amp|Incubation|Extension|Detection|Amplification) [Cc](?:trl|ontrol)).*)"
)
_MARKING_HEAD = re.compile(
    r"class|type|category|control|reverse|contaminant|decoy|by.site|spike", re.IGNORECASE
)
_FLAG_HEAD = re.compile(
    r"reverse|contaminant|decoy|by.site|spike|^(is.?)?control(.?type)?$", re.IGNORECASE
)
_FLAG = re.compile(r"\+|-?1|true|yes|pos|neg", re.IGNORECASE)
_CONTROL_CLASS = re.compile(
    r"positive\d?|negative\d?|ligation|purification|binding|(?!endogenous).*(control|spike|decoy).*",
    re.IGNORECASE,
)


def named_controls(genes: list[str]) -> Mask:
    found = _CONTROL_NAME.findall("\n" + "\n".join(genes))
    return np.isin(genes, found) if found else np.zeros(len(genes), bool)


def may_mark_controls(head: str) -> bool:
    return bool(_MARKING_HEAD.search(head))


def marked_controls(head: str, texts: list[str]) -> Mask:
    """By a column such as NanoString's `Code Class` or MaxQuant's `Reverse`."""
    marks, copies = _FLAG if _FLAG_HEAD.search(head) else _CONTROL_CLASS, Counter(texts[1:])
    found = [text for text in copies if marks.fullmatch(text)]
    # Classes with no other beside them are of something else, such as the strand.
    return np.isin(texts, found if set(copies) - set(found) else [])
