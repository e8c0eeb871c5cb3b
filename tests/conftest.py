import os
from pathlib import Path

import pytest
from click.testing import CliRunner

from genesel.cli.commands import main


@pytest.fixture(scope="session")
def reference():
    """The folder of other programs' outputs and of files that may not be redistributed."""
    folder = os.environ.get("GENESEL_REFERENCE")
    if not folder:
        pytest.skip("GENESEL_REFERENCE is not set")
    return Path(folder)


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Calls the command line in an empty folder, and checks its exit code."""
    monkeypatch.chdir(tmp_path)

    def call(*arguments, code=0):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result

    return call
