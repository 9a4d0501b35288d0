"""Phrases and concepts that name a group."""
