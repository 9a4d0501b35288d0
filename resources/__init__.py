"""Data that ships with Docgrove."""

from pathlib import Path

FOLDER = Path(__file__).parent
SAMPLE_LIBRARY = FOLDER / "sample"
