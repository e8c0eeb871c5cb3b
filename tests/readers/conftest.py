import pytest

from genesel.datasets.load import load_dataset


@pytest.fixture
def write(tmp_path):
    """Save text or bytes as a file."""

    def write(content, name="table.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def load(write):
    """Load text as a data set."""
    return lambda content, *args, **options: load_dataset(write(content), *args, **options)
