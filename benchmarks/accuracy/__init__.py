"""How good the predictions are, beside those of other tools."""
