import pytest

from tests.writing import ids_by_name


@pytest.fixture
def library(open_library, files):
    library = open_library()
    library.add([files])
    return library


@pytest.fixture
def ids(library):
    return ids_by_name(library)
