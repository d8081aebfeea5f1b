"""Opening a saved model, of either job and of any format."""
