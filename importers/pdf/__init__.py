"""From the pages of a PDF to the text of a document."""
