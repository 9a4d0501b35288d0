"""Keeps the stored tree: fits it, keeps it up, and lays the user's edits over it."""
