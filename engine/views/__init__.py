"""Ways of looking at a library: as a list, as a map and over time."""
