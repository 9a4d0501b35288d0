"""Turns files into documents. Knows nothing of libraries, groups or search."""
