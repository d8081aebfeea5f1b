"""The saved model, annotation and evidence."""
