"""The language of templates, whatever their format.

A fill has two passes. `Editor.expand` does what text alone cannot: the format describes its document as `Unit`s,
`Filling.fill` answers with the `Filled` units that are to stand there, and the format copies, removes and writes.
Then every passage that is not `Editor.is_expanded` gets `Filling.edits`, which keep its formatting.

    filling = Filling(values, read)             # filling.py
    filling.fill(units) -> list[Filled]         # units.py
    filling.value("{{logo}}", scope)            # a whole text's typed value, or None if it is left
    filling.text("mailto:{{email}}", scope)     # a text with its tags filled
    needs(texts) -> list[Need]                  # needs.py: what a template asks for
"""
