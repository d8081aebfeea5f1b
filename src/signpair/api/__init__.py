"""The model as users of the library see it."""
