"""Annotating a genome, from its file to all the results. steps.py has the steps in order."""
