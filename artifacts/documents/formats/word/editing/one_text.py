"""Markdown that rewrites the words of one paragraph or cell, rather than standing for blocks."""

from artifacts.documents.content.blocks import Callout, Columns, Diagram, Equation, Paragraph, Table
from artifacts.documents.content.markdown.fragment import Fragment
from artifacts.documents.content.spans import spans_of


def is_text(content: Fragment) -> bool:
    """A callout, a table or an equation may be written on one line too."""
    return content.is_one_paragraph and not any(
        isinstance(each, Callout | Columns | Diagram | Equation | Table) for each in content.rich_blocks
    )


def text_of(content: Fragment) -> str:
    """With its equations as such."""
    block = next(iter(content.rich_blocks), None)
    has_math = isinstance(block, Paragraph) and any(span.math for span in spans_of(block.text))
    return block.text if has_math and isinstance(block, Paragraph) else content.text
