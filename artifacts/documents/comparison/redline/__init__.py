"""Writes the new of two Word files with tracked changes that lead back to the old."""
