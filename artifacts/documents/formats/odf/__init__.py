"""OpenDocument files, which are only read."""
