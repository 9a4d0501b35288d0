from docgrove.engine.ingest.sources import canonical

__all__ = ["canonical"]
