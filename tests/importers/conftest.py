import pytest

from docgrove.importers import reading
from docgrove.importers.document import Document, Options


@pytest.fixture
def read(tmp_path):
    """Saves a file, and gives the documents and skips that reading it yields."""

    def saved_and_read(name, content, **options):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(reading.read(str(path), Options(**options)))

    return saved_and_read


@pytest.fixture
def read_one(read):
    def only_document(*arguments, **options):
        [document] = read(*arguments, **options)
        assert isinstance(document, Document), document
        return document

    return only_document


@pytest.fixture
def reason(read):
    """Why a file is skipped."""

    def of_only_skip(*arguments, **options):
        [skip] = read(*arguments, **options)
        return skip.reason

    return of_only_skip
