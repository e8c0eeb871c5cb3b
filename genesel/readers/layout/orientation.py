"""Whether a table has its samples in rows or in columns."""

from collections.abc import Callable, Iterator, Sequence

from genesel.core.errors import InputError, did_you_mean
from genesel.core.wording import listing
from genesel.readers.grids.grid import Cells, Grid, spread
from genesel.readers.names import vocabulary
from genesel.readers.names.genes import match_genes
from genesel.readers.names.samples import listed_among
from genesel.readers.table import Orientation, Request

_SURELY_GENES = 1000  # this many names, and five times the other side's


def find_orientation(grid: Cells, stubs: Sequence[list[str]], request: Request) -> Orientation:
    """`stubs` are the first column and the columns of text, each with its header cell."""
    if request.samples_in:
        return request.samples_in
    for for_rows, for_columns in _evidence(grid, stubs, request):
        if for_rows != for_columns:
            return "rows" if for_rows > for_columns else "columns"
    raise InputError(
        f"{grid.path}: cannot tell whether the samples are the rows ({listing(stubs[0][1:], 3)})"
        f" or the columns ({listing(grid.header[1:], 3)}). Pass --samples-in rows|columns"
        " (dataset.samples_in in a spec)."
    )


def _evidence(
    grid: Cells, stubs: Sequence[list[str]], request: Request
) -> Iterator[tuple[float, float]]:
    """Weights for samples in rows and in columns, the most telling first."""
    header, side = grid.header, stubs[0]

    def found(names: frozenset[str] | set[str]) -> tuple[int, int]:
        """In the header, and down the side."""
        return len(names.intersection(header)), max(len(names.intersection(s[1:])) for s in stubs)

    def labelled(
        is_label: Callable[[str], bool], sides: Sequence[list[str]]
    ) -> Iterator[tuple[float, float]]:
        if is_label(header[0]):  # the corner heads both a row and a column: classes repeat
            yield _repeats(side[1:]), _repeats(header[1:])
        # A class can have the name of its column, as "tumor" has.
        down = any(sum(map(is_label, names[1:])) == 1 for names in sides if not is_label(names[0]))
        yield any(map(is_label, header[1:])), down

    if request.expected_genes:
        across, *down = expected_in([header, *(s[1:] for s in stubs)], request.expected_genes)
        yield across, max(down)
    if request.labels:
        if not any(found({request.labels})):
            hint = did_you_mean(request.labels, header + side)
            raise InputError(f"{grid.path}: no column, row or file '{request.labels}'.{hint}")
        yield from labelled(request.labels.__eq__, stubs)
    if request.listed_samples:
        shares = _listed_shares([header[1:], *(s[1:] for s in stubs)], request.listed_samples)
        yield max(shares[1:]), shares[0]
    if request.label_count:
        samples_across = len(header) - len(stubs)
        yield len(side) - 1 == request.label_count, samples_across == request.label_count
    heads = [stub[0] for stub in stubs]
    yield False, any(map(vocabulary.is_gene_id, heads))
    usual = vocabulary.labels_among(header + side)
    yield from labelled(usual.__contains__, [side])
    across, tall = len(header) - 1, len(side) - 1
    yield across >= max(_SURELY_GENES, 5 * tall), tall >= max(_SURELY_GENES, 5 * across)
    # Some portals write "sample" over the genes, as the title of the header.
    yield any(map(vocabulary.is_sample_id, heads)) and tall < 10 * across, False
    yield False, all(map(_describes_genes, header[1:]))
    yield not isinstance(grid, Grid), False  # a table in memory lies as scikit-learn has it
    if request.need_labels or request.listed_samples or request.expected_genes:
        # What is needed is missing either way. This only decides what the refusal suggests.
        yield any(_repeats(s[1:]) and not vocabulary.is_gene_data(s[0]) for s in stubs), False
        yield across + 0.5, tall


def _repeats(names: Sequence[str]) -> bool:
    return 2 * len(set(names)) <= len(names) + 1


def _describes_genes(name: str) -> bool:
    return vocabulary.is_measure(name) or vocabulary.is_gene_data(name)


def _listed_shares(sides: list[list[str]], listed: frozenset[str]) -> list[float]:
    """How much of each side the label file lists, if need be in another spelling."""
    shares = [len(listed.intersection(names)) / len(names) for names in sides]
    if max(shares) >= 0.5:
        return shares
    glances = [spread(names, 200) for names in sides]
    return [len(listed_among(names, listed)) / len(names) for names in glances]


def expected_in(sides: list[list[str]], expected: frozenset[str]) -> list[int]:
    """How many of the expected genes each side has, if need be under other identifiers."""
    hits = [len(expected.intersection(names)) for names in sides]
    if 2 * max(hits) >= len(expected):
        return hits
    return [int((match_genes(sorted(expected), names) >= 0).sum()) for names in sides]
