"""Tables of figures that have no grid, found by where their text stands, in whatever order it was drawn.

Amounts that line up one under another make a table's body, and each line that holds one is the heart of a row.
"""
