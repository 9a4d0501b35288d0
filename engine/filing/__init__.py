"""Where documents lie and where they belong: suggestions, plans, moves and their journal."""
