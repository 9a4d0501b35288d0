import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import docgrove
from docgrove import DocgroveError, Recipe
from tests.writing import write_filed, write_library

ROOT = Path(__file__).parents[1]
PAGE = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")


def run(script, folder):
    (folder / "script.py").write_text(script)
    call = [sys.executable, "script.py"]
    done = subprocess.run(call, cwd=folder, capture_output=True, text=True, timeout=300)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_the_documented_script_runs_without_a_main_guard(tmp_path):
    write_library(tmp_path / "Documents")
    assert "astronomy-0.txt" in run(re.search(r"(?s)```python(.*?)```", PAGE)[1], tmp_path)


def test_a_script_runs_once_and_ends_though_it_never_closes_its_library(tmp_path):
    write_library(tmp_path / "files")
    script = "from docgrove import Library\nprint('run')\nprint(Library('l').add(['files']).added)"
    assert run(script, tmp_path).split() == ["run", "24"]


@pytest.mark.parametrize("name", docgrove.__all__)
def test_each_exported_name_is_there_and_documented(name):
    assert getattr(docgrove, name).__name__ == name
    assert f"| `{name}" in PAGE


def test_each_documented_method_is_there():
    methods = re.findall(r"`(\w+)\(", PAGE.partition("## Library")[2].partition("Results are")[0])
    assert methods
    assert [name for name in methods if not hasattr(docgrove.Library, name)] == []


def test_the_wheel_lists_every_package():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    tops = ("cli", "engine", "gui", "importers", "resources")
    folders = {path.parent for top in tops for path in (ROOT / top).rglob("*.py")}
    assert set(listed) == {
        ".".join(["docgrove", *folder.relative_to(ROOT).parts]) for folder in {ROOT, *folders}
    }


def test_a_script_may_give_one_path_as_a_string_and_hears_of_a_wrong_recipe(open_library, tmp_path):
    home, library = write_filed(tmp_path), open_library()
    downloads, papers = str(home / "Downloads"), str(home / "Papers")
    assert len(library.suggest(downloads, papers)) == 3
    assert library.plan_filing(downloads, papers, everything=True).moves
    assert library.export(str(tmp_path / "all.csv"), "csv").files
    assert library.remove(downloads).removed == 3
    for recipe in (Recipe("k-mean"), Recipe("kmeans", settings={"stemer": "porter"})):
        with pytest.raises(DocgroveError, match=r"k-mean|stemer"):
            library.regroup(recipe)
