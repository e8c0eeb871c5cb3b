import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def reference():
    """The folder of other programs' outputs and of files that may not be redistributed."""
    folder = os.environ.get("GENESEL_REFERENCE")
    if not folder:
        pytest.skip("GENESEL_REFERENCE is not set")
    return Path(folder)
