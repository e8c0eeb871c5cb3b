"""The manual's examples, run as a reader would."""

import os
import re
import shlex
import subprocess
import sys
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import genesel
from genesel.readers.cleaning import with_genes

DOCS = Path(__file__).parents[1] / "docs"


def blocks(page, language):
    return re.findall(f"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)


def follow(page, cli):
    """A page's Python and commands in order, in this process, which has its imports already."""
    text = (DOCS / page).read_text("utf-8")
    text = re.sub(
        r"```sh\npython - <<'END'\n(.*?)END\n", r"```python\n\1```\n```sh\n", text, flags=re.DOTALL
    )
    for language, block in re.findall(r"```(python|sh)\n(.*?)```", text, re.DOTALL):
        if language == "python":
            exec(block, {})
            continue
        for line in block.splitlines():
            command, _, file = line.partition(" > ")
            program, *words = shlex.split(command)
            assert program == "genesel"
            expanded = [sorted(Path().glob(word)) if "*" in word else [word] for word in words]
            printed = cli(*chain(*expanded)).stdout
            if file:
                Path(file).write_text(printed, "utf-8")


@pytest.fixture
def narrow_studies(monkeypatch):
    """Writing and reading 8,000 genes would take most of the time."""
    load = genesel.load_dataset

    def narrowed(name):
        study = load(name)
        return study if name == "leukemia" else with_genes(study, np.arange(len(study.genes)) < 200)

    monkeypatch.setattr(genesel, "load_dataset", narrowed)


@pytest.mark.parametrize(
    ("page", "output", "column", "n_answers"),
    [
        ("your-data.md", "predictions.csv", "predicted", 34),
        ("assays.md", "answers.csv", "predicted", 10),
        ("cohorts.md", "answers.csv", "predicted", 44),
        ("outcomes.md", "risks.csv", "risk", 414),
        ("reporting.md", "tb_validation/predictions.csv", "predicted", 54),
    ],
)
def test_a_walk_through_ends_in_answers(cli, narrow_studies, page, output, column, n_answers):
    follow(page, cli)
    answers = pd.read_csv(output)[column]
    assert len(answers) == n_answers and answers.count() > 0.9 * n_answers


def test_the_shell_loop_runs(tmp_path):
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    script = "\n".join(blocks("clusters.md", "sh"))
    subprocess.run(["bash", "-ec", script], cwd=tmp_path, env=environment, check=True)
    assert len((tmp_path / "all.csv").read_text().splitlines()) == 109


def test_the_python_pages_example_runs(cli):
    names = {}
    exec(blocks("python.md", "python")[0], names)
    assert len(names["found"].panel) == 5


def test_links_between_pages_lead_somewhere():
    for page in [*DOCS.glob("*.md"), *DOCS.parent.glob("*.md")]:
        for file, heading in re.findall(
            r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")
        ):
            target = page.parent / file if file else page
            assert target.exists(), f"{page.name}: {file}"
            if heading:
                titles = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
                anchors = [re.sub(r"[^\w -]", "", t.lower()).replace(" ", "-") for t in titles]
                assert heading in anchors, f"{page.name}: {file}#{heading}"


def test_the_example_specs_are_valid(cli):
    for text, cells in zip(blocks("spec.md", "yaml"), (6, 4), strict=True):
        Path("my.yaml").write_text(text)
        assert f"{cells} cells" in cli("run", "my.yaml", "--dry-run").stdout
