import pytest

from docgrove.engine.ontology.own import read_ontology


@pytest.fixture
def ontology_of(tmp_path):
    def read(content, name="concepts.txt"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_ontology(tmp_path / name)

    return read
