"""Checks that every dependency has wheels for every system, and that none is under the GPL.

    uv run scripts/check_dependencies.py

Indirect dependencies count too. Nothing is run on the other systems: they are only resolved.
"""

import os
import re
import subprocess
import sys
from collections.abc import Iterator
from importlib.metadata import Distribution, distributions
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

PROJECT = Path(__file__).parents[1] / "pyproject.toml"
PYTHONS = ("3.11", "3.12", "3.13", "3.14")
# The oldest of each that docs/install.md promises. Older Linux has only a Qt that refuses 3.14.
PLATFORMS = (
    "x86_64-pc-windows-msvc",
    "aarch64-apple-darwin",
    "x86_64-manylinux_2_34",
    "aarch64-manylinux_2_39",
)
MACOS = "13.0"
GPL = re.compile(r"\bA?GPL|GNU (Affero )?General Public", re.IGNORECASE)
# The metadata of these names no licence, so it was read from their own files.
UNDECLARED = {"imapclient": "BSD-3-Clause"}


def uv_pip(python: str, platform: str, *arguments: str | Path) -> str:
    target = ["--python-version", python, "--python-platform", platform, "--only-binary", ":all:"]
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": MACOS}
    call = ["uv", "pip", *arguments, "--python", sys.executable, *target]
    done = subprocess.run(call, env=environment, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"Python {python} on {platform}:\n{done.stderr}")
    return done.stdout


def dependencies(scratch: Path) -> Iterator[Distribution]:
    """Each once. One that is not installed here is fetched, for its metadata."""
    seen = set()
    for python, platform in product(PYTHONS, PLATFORMS):
        pins = uv_pip(python, platform, "compile", PROJECT, "--all-extras", "--no-annotate")
        for pin in pins.splitlines():
            name = pin.partition("==")[0]
            if not pin.startswith("#") and name not in seen:
                seen.add(name)
                if not any(distributions(name=name)):
                    uv_pip(python, platform, "install", pin, "--no-deps", "--target", scratch)
                yield next(iter(distributions(name=name, path=[*sys.path, str(scratch)])))


def licences(package: Distribution) -> list[str]:
    """Those that a user may choose from."""
    metadata = package.metadata
    classifiers = [c for c in metadata.get_all("Classifier", []) if c.startswith("License ::")]
    stated = metadata.get("License-Expression") or " AND ".join(classifiers)
    stated = stated or metadata.get("License") or UNDECLARED.get(package.name.lower(), "")
    return [stated] if " AND " in stated else stated.split(" OR ")


def main() -> None:
    with TemporaryDirectory() as scratch:
        found = {package.name: licences(package) for package in dependencies(Path(scratch))}
    faults = [
        f"{name}: {' or '.join(choice) or 'no licence is stated'}"
        for name, choice in found.items()
        if all(not licence or GPL.search(licence) for licence in choice)
    ]
    if faults:
        sys.exit("\n".join(faults))
    print(f"{len(found)} dependencies have wheels for every system, and none needs the GPL.")


if __name__ == "__main__":
    main()
