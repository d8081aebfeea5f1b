"""The first job: chosen categories, each with its own SVMs, tested against simpler rivals."""
