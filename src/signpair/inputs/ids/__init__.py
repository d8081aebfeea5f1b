"""These modules match the ids in a file to the proteins of a dataset."""
