"""Installs Docgrove in a new environment outside the checkout, and runs the main job there.

    uv run scripts/check_install.py [--git] [OPTION FOR `uv pip install`]...

It installs a wheel of the files as they are or, with `--git`, the last commit by its URL.
The environment has the Python that runs this script.
"""

import json
import os
import shutil
import subprocess
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
FILED = {
    "Baking": ("A plain white loaf.pdf", "Cinnamon buns.docx", "Pizza dough trials.odt"),
    "Garden": ("Making better compost.md", "Seed swap on Saturday.eml"),
    "Inbox": ("Why is my bread so dense.html",),
}


def run(*call: str | Path) -> str:
    return subprocess.run(call, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def build_wheel(scratch: Path) -> Path:
    # From a copy, since what an earlier build left behind can hide a file that is not listed.
    left_behind = shutil.ignore_patterns(".*", "*.egg-info", "__pycache__", "build", "dist")
    source = shutil.copytree(ROOT, scratch / "source", ignore=left_behind)
    run("uv", "build", "--quiet", "--python", sys.executable, "--out-dir", scratch, source)
    return next(scratch.glob("*.whl"))


def check_files(python: Path) -> None:
    """The installed files are those of the checkout's packages, and no others."""
    program = "from importlib.metadata import files; print(*files('docgrove'), sep='\\n')"
    recorded = run(python, "-X", "utf8", "-c", program).splitlines()
    installed = {Path(name) for name in recorded if not name.startswith(("..", "docgrove-"))}
    packages = [marker.parent for marker in ROOT.glob("*/__init__.py")]
    files = [*ROOT.glob("*.py"), *(file for each in packages for file in each.rglob("*.*"))]
    wanted = {"docgrove" / file.relative_to(ROOT) for file in files}
    differing = sorted(str(file) for file in installed ^ wanted if file.suffix != ".pyc")
    assert not differing, f"Only in the checkout, or only installed: {differing}"


def check_main_job(programs: Path, scratch: Path) -> None:
    def docgrove(*arguments: str | Path) -> Any:
        return json.loads(run(programs / "docgrove", *arguments, "--json"))

    papers = shutil.copytree(ROOT / "resources" / "sample", scratch / "papers")
    for folder, names in FILED.items():
        (papers / folder).mkdir()
        for name in names:
            (papers / name).rename(papers / folder / name)
    [arrival] = (papers / "Inbox").iterdir()

    assert not docgrove("add", papers)["skipped"]
    assert len(docgrove("tree")["groups"]) > 1
    assert docgrove("search", "jaguar", "--cluster")["hits"]
    [suggestion] = docgrove("suggest", arrival.parent, "--into", papers)["suggestions"]
    assert Path(suggestion["folders"][0]["folder"]) == papers / "Baking"
    docgrove("file", arrival.parent, "--into", papers, "--all", "--apply")
    assert (papers / "Baking" / arrival.name).exists() and not arrival.exists()
    docgrove("undo")
    assert arrival.exists()
    docgrove("export", scratch / "sorted", "--as", "folders")
    assert any((scratch / "sorted").rglob("*.pdf"))
    assert run(programs / "python", "-P", ROOT / "benchmarks" / "first_paint.py")


def main(options: list[str]) -> None:
    with TemporaryDirectory() as folder:
        scratch = Path(folder).resolve()
        source = f"git+{ROOT.as_uri()}" if "--git" in options else build_wheel(scratch)
        options = [option for option in options if option != "--git"]
        programs = scratch / "environment" / ("Scripts" if os.name == "nt" else "bin")
        run("uv", "venv", "--quiet", "--python", sys.executable, programs.parent)
        install = ["uv", "pip", "install", "--quiet", "--python", programs.parent]
        run(*install, *options, source)

        os.environ.pop("PYTHONPATH", None)
        os.environ.update(DOCGROVE_LIBRARY=str(scratch / "library"), QT_QPA_PLATFORM="offscreen")
        os.environ.update({f"XDG_{kind}_HOME": folder for kind in ("CONFIG", "DATA", "STATE")})
        with chdir(scratch):
            check_files(programs / "python")
            check_main_job(programs, scratch)
    print("The installed Docgrove is whole, and runs the main job.")


if __name__ == "__main__":
    main(sys.argv[1:])
