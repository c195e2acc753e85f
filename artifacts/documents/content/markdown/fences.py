"""What a fenced block is: a chart, a diagram, an equation or code."""

import re

from artifacts.documents.content.blocks import Break, Chart, NewBlock, Paragraph, Role, Table
from artifacts.documents.content.markdown.attributes import read_attributes
from artifacts.documents.content.markdown.neighbours import apply_to
from artifacts.documents.content.markdown.source import Source
from artifacts.documents.content.markdown.tex import equation
from artifacts.documents.content.spans import restyled
from artifacts.documents.errors import InputError

_EQUATION = re.compile(r"\s*(?:\$\$(.*)\$\$|\\\[(.*)\\\])\s*", re.DOTALL)
_PAGE_BREAK = re.compile(r'\s*\\(newpage|pagebreak|clearpage)\s*\Z|.{0,200}w:type="page"', re.DOTALL)


def read_fence(info: str, content: str, depth: int, source: Source) -> list[NewBlock]:
    if info.startswith("{="):
        if _PAGE_BREAK.match(content):
            return [Break.PAGE]
        source.skip(f"A raw {info} block", "write it as Markdown")
        return []
    given = read_attributes(info)
    kind = given.classes.pop(0) if given.classes else ""
    wrapped = _EQUATION.fullmatch(content)
    block: NewBlock
    if kind == "chart":
        from artifacts.documents.content.markdown.charts import read_chart

        block = read_chart(content, "the chart")
    elif kind == "mermaid":
        from artifacts.documents.content.markdown.mermaid import read_mermaid

        try:
            block = read_mermaid(content)
        except InputError as error:
            source.warn("diagram_not_drawn", f"The diagram was left out: {error}")
            return []
        if isinstance(block, Table):
            source.warn(
                "diagram_not_drawn", "This kind of Mermaid is not drawn, so its steps are shown as a table."
            )
    elif kind in ("math", "katex") or (kind in ("latex", "tex") and wrapped):
        block = equation((wrapped[1] or wrapped[2] or "") if wrapped else content)
    else:
        title = given.take("title", "filename", "caption")
        if "{" in info:
            given.report(source)
        code = Paragraph(content.rstrip("\n").expandtabs(4), Role.CODE, depth)
        return [Paragraph(restyled(title, bold=True), depth=depth), code] if title else [code]
    if isinstance(block, Chart) and block.style.kind.is_round and min(block.values, default=0) < 0:
        source.warn("negative_slice", "A negative value is drawn as a positive slice: use bars.")
    block = apply_to(block, given)
    given.report(source)
    return [block]
