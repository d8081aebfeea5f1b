"""Sign-constrained optimisation: arrays in, a solution out."""
