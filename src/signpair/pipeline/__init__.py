"""The workflow's stages as functions from files to files, and what its rules need to plan them."""
