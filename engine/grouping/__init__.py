"""From tokenised documents to a labelled tree, and its upkeep."""
