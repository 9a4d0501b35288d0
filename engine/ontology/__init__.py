"""WordNet and the user's own vocabulary: senses, hypernyms and similarity."""
