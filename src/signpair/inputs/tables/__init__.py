"""These modules find the ids and the labels in a table of no known format."""
