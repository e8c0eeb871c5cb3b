"""Compiled kernels are never stale or damaged, and genesel survives changes in numba."""

import ast
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import genesel
from genesel.kernels import cache, jit

PACKAGE = Path(genesel.__file__).parent
MODULES = {path: path.read_text("utf-8") for path in PACKAGE.rglob("*.py")}
COMPILED = [path for path, text in MODULES.items() if "genesel.kernels.jit import" in text]

PROBE = """
import sys
from genesel.kernels.jit import compact_kernel
from genesel.kernels.probed import NUMBER

@compact_kernel
def number():
    return NUMBER

print(number(), sum(number.stats.cache_hits.values()))
assert not (number.stats.cache_hits and "numba.np.linalg" in sys.modules), "loaded the compiler"
"""


@pytest.fixture
def copy(tmp_path):
    """A package of the kernels alone, and a function that runs a module of it."""
    kernels = shutil.copytree(PACKAGE / "kernels", tmp_path / "genesel/kernels")
    (tmp_path / "genesel/__init__.py").touch()
    (kernels / "probed.py").write_text("NUMBER = 1")
    (kernels / "probe.py").write_text(PROBE)
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache"), "PYTHONPATH": ""}
    command = [sys.executable, "-B", "-m", "genesel.kernels.probe"]
    return kernels, lambda: subprocess.check_output(command, cwd=tmp_path, env=environment).split()


def test_a_kernel_is_renewed_by_a_change_to_what_it_reads_and_by_damage(copy, tmp_path):
    kernels, run = copy
    assert run() == [b"1", b"0"]
    (code,) = (tmp_path / "cache").rglob("*.nbc")
    whole = code.read_bytes()
    code.write_bytes(whole[:500] + bytes(1000) + whole[1500:])
    assert run() == [b"1", b"0"]
    assert run() == [b"1", b"1"]
    (kernels / "probed.py").write_text("NUMBER = 2")
    assert run() == [b"2", b"0"]


def test_kernels_work_without_numbas_private_parts(copy):
    kernels, run = copy
    (kernels / "numba_private.py").write_text("from numba.core import gone")
    assert run() == [b"1", b"0"]


def test_numbas_private_parts_are_still_there():
    """If this fails after an upgrade of numba, mend numba_private.py."""
    from genesel.kernels import numba_private

    assert jit.COMPACT is numba_private.COMPACT
    dispatcher = jit.compact_kernel(lambda values: values[0])
    dispatcher.compile("float64(float64[::1])")
    assert dispatcher.compile.__name__ == "compile_within"
    if not dispatcher.stats.cache_hits:
        assert "optsize" in dispatcher.inspect_llvm(dispatcher.signatures[0])


def imported_by(path):
    """By Python's own parser: the package's modules whose names are global in this one."""
    for node in ast.parse(MODULES[path]).body:
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            names = [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
        else:
            continue
        for name in (name for name in names if name.startswith("genesel.")):
            place = PACKAGE.parent.joinpath(*name.split("."))
            yield from {place.with_suffix(".py"), place / "__init__.py"} & set(MODULES)


def test_every_module_that_a_kernel_can_reach_is_watched():
    imports = {path: set(imported_by(path)) for path in MODULES}
    assert len(COMPILED) > 20
    for module in COMPILED:
        watched = set(cache.sources(module))
        assert all(imports[source] <= watched for source in watched), module


def test_a_method_that_kernels_call_without_an_import_is_watched():
    overloading = {path for path, text in MODULES.items() if "@overload" in text}
    callers = [path for path in COMPILED if "fitness.score(" in MODULES[path]]
    for module in (path for path in callers if "run_loop(" in MODULES[path]):
        assert overloading <= set(cache.sources(module)), module


def test_only_the_folders_in_recent_use_are_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "MOST_FOLDERS", 2)
    for age, name in enumerate(["kernels-a", "kernels-b", "kernels-c", "kernels-d", "theirs"]):
        (tmp_path / name).mkdir()
        os.utime(tmp_path / name, (1000 - age,) * 2)
    cache.seal(tmp_path / "kernels-d")
    assert {path.name for path in tmp_path.iterdir()} == {"kernels-a", "kernels-d", "theirs"}


def test_the_package_can_be_imported_with_compiling_turned_off():
    names = [".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts) for path in COMPILED]
    script = f"import genesel, {', '.join(names)}\n"
    script += "print(genesel.gene_scores([[0], [1], [2], [3]], [0, 0, 1, 1], 'f_test')[0])"
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    assert float(subprocess.check_output([sys.executable, "-c", script], env=environment)) == 8
