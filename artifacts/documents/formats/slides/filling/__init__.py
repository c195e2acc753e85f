"""Fills a deck that is a template: repeats and removes slides, rows and list items, and places pictures."""
