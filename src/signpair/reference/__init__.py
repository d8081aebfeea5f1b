"""Reading the labelled proteins that either job trains on, and judging whether they will do."""
