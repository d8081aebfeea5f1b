"""These modules read annotation files. Each known format has its own module."""
