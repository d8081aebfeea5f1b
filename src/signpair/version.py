"""The release, in a file of its own so that any module can import it."""

__version__ = "0.3.0"
