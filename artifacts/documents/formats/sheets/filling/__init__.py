"""Fills a workbook that is a template: repeats and removes rows, and has all that refers to them follow."""
