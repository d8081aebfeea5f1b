"""These modules find the files that a config names, and download the remote ones."""
