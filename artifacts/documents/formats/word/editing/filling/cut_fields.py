"""A block may begin within a field, such as a link, and end outside it. What is left of it becomes plain text."""

from artifacts.documents.formats.word.editing import marks
from artifacts.documents.formats.word.editing.draft import Draft
from artifacts.documents.package.elements import Element, attribute, local, remove


def mend_fields(draft: Draft, root: Element) -> None:
    opened: list[list[Element]] = []
    loose: list[Element] = []
    for node in root.iter("{*}fldChar", "{*}instrText"):
        if next(node.iterancestors("{*}del", "{*}moveFrom"), None) is not None:
            continue
        edge = attribute(node, "fldCharType")
        if edge == "begin":
            opened.append([node])
        elif not opened or (edge != "end" and _has_result(opened[-1])):
            loose.append(node)
        elif edge == "end":
            opened.pop()
        else:
            opened[-1].append(node)
    for node in (*loose, *(each for nodes in opened for each in nodes)):
        if not draft.is_tracked:
            remove(node)
        elif node.getparent() is not None:
            marks.mark_deleted(draft.reviser, [draft.reviser.alone(node)])


def _has_result(nodes: list[Element]) -> bool:
    return local(nodes[-1]) == "fldChar" and attribute(nodes[-1], "fldCharType") == "separate"
