"""The right-hand pane, which shows one document."""
