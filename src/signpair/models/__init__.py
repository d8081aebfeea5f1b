"""Feature maps and scikit-learn estimators."""
