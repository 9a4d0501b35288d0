"""Finding documents: the index, the query language, snippets and the topics of results."""
