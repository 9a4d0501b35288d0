"""Sorts documents into the groups that the user has taught."""
