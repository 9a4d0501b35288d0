"""SQLite: the truth about sources, documents, groups and the user's edits."""
