"""Reads what a model wrote, Markdown and JSON, as it meant it."""
