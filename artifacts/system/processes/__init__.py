"""Confined processes and their temporary folders, in plain Python."""
