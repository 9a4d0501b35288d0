"""One module for each format. Each declares a `FORMAT`, and is found without being listed."""
