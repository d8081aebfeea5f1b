"""What the two jobs share in testing a model: splits, measures and guards against leakage."""
