"""The experiments of the papers whose methods signpair implements."""
