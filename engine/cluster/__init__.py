"""Clustering methods and their scores. They see matrices, never files or SQL."""
