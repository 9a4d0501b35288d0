from docgrove.engine.ingest.importing import Dataset as Loose
from docgrove.engine.ingest.importing import read_dataset as read_loose

__all__ = ["Loose", "read_loose"]
