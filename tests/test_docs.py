"""The manual's examples, run as a reader would."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[1] / "docs"


def blocks(page, language):
    return re.findall(f"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)


@pytest.mark.parametrize(
    ("page", "output", "n_lines"),
    [
        ("your-data.md", "predictions.csv", 35),
        ("assays.md", "answers.csv", 11),
        ("clusters.md", "all.csv", 109),
    ],
)
def test_a_pages_commands_run(tmp_path, page, output, n_lines):
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    script = "\n".join(blocks(page, "sh"))
    subprocess.run(["bash", "-ec", script], cwd=tmp_path, env=environment, check=True)
    assert len((tmp_path / output).read_text().splitlines()) == n_lines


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
