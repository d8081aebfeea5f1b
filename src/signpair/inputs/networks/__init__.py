"""These modules read networks of genes or proteins."""
