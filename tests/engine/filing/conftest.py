import os
import tempfile
from pathlib import Path

import pytest

from benchmarks.filing_safety import SECOND_FILE_SYSTEM
from tests.writing import write_filed


@pytest.fixture
def home(tmp_path):
    return write_filed(tmp_path)


@pytest.fixture
def library(open_library, home):
    library = open_library()
    library.add([home / "Papers", home / "Downloads"])
    return library


@pytest.fixture
def far(tmp_path):
    """A folder on another file system."""
    if (
        not SECOND_FILE_SYSTEM.is_dir()
        or SECOND_FILE_SYSTEM.stat().st_dev == tmp_path.stat().st_dev
    ):
        pytest.skip("there is no second file system")
    with tempfile.TemporaryDirectory(dir=SECOND_FILE_SYSTEM) as folder:
        yield Path(os.path.realpath(folder))
