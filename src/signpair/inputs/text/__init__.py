"""These modules open a file as lines of text or as rows of cells."""
