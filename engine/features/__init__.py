"""Documents as vectors: TF-IDF, LSA, word vectors and the k-nearest-neighbour graph."""
