"""Docgrove: an offline organiser for files and mail."""
