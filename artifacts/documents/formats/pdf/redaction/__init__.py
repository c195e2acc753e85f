"""Removes words from a PDF for good. `redacting.py` has the flow."""
