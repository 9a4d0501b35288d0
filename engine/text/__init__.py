"""From text to tokens, terms and vectors."""
