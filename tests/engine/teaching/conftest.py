from tests.engine.grouping.conftest import pile

__all__ = ["pile"]
