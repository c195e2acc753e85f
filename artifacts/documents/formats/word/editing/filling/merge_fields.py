"""Word's merge fields, and the IF fields and formulas around them, become plain text, as in Word's own merge."""

import re
from fnmatch import fnmatchcase

from artifacts.documents.content.templates.filling import Filling
from artifacts.documents.content.templates.operators import compare
from artifacts.documents.content.templates.scope import Scope
from artifacts.documents.content.templates.values import as_number, number, shown
from artifacts.documents.errors import InputError
from artifacts.documents.formats.word.editing.filling.fields import Field, Stretch, plain, words
from artifacts.documents.formats.word.editing.filling.paragraphs import is_property, shell
from artifacts.documents.formats.word.editing.filling.switches import switched
from artifacts.documents.package.elements import Element, children, local, remove
from artifacts.documents.package.parts import Package

KINDS = ("MERGEFIELD", "IF", "=", "QUOTE")
_SIGNS = {"=": "eq", "<>": "ne", "<": "lt", "<=": "lteq", ">": "gt", ">=": "gteq"}


def known(name: str, filling: Filling, scope: Scope | None = None) -> str:
    """The name as the data has it, if it does. Word writes the blanks of a column's name as underscores."""
    return next((each for each in (name, name.replace("_", " ")) if filling.has(each, scope)), "")


def result_of(field: Field, filling: Filling, scope: Scope) -> list[Stretch]:
    """All of its names are known."""
    if not field.names:
        return [("".join(each.text or "" for each in field.result), field.model)]
    found = code_words(field, filling, scope)
    texts = list(map(plain, found))
    try:
        match field.kind:
            case "MERGEFIELD":
                part = filling.part(f"{{{{{known(field.name, filling, scope)}}}}}", scope)
                if part is None or part.picture:
                    raise InputError("its value must be a text or a number")
                value = part.value
            case "IF":
                chosen = found[4 if _holds(*[*texts, "", "", ""][1:4]) else 5 :][:1]
                if not chosen or plain(chosen[0]).startswith("\\"):
                    return []
                if not any(each in ("\\#", "\\@") for each in texts):
                    return chosen[0]
                value = plain(chosen[0])
            case "=":
                value = _calculated(field, filling, scope)
            case _:
                value = "".join(texts[1:2])
        return [(switched(value, texts), field.model)]
    except InputError as error:
        raise InputError(
            f"The merge field {field.names[0]}: {error.message.rstrip('.')}.", error.code
        ) from error


def code_words(field: Field, filling: Filling, scope: Scope) -> list[list[Stretch]]:
    code = []
    for each in field.code:
        if isinstance(each, Field):
            code += [(*stretch, True) for stretch in result_of(each, filling, scope) or [("", each.model)]]
        else:
            code.append((*each, False))
    return words(code)


def _holds(left: str, sign: str, right: str) -> bool:
    if sign not in _SIGNS:
        raise InputError(f"its IF field compares with {sign or 'nothing'}, and not one of {' '.join(_SIGNS)}")
    if (one := as_number(left)) is not None and (other := as_number(right)) is not None:
        return compare(_SIGNS[sign], one, other)
    if sign in ("=", "<>"):
        return fnmatchcase(left, right.replace("[", "[[]")) == (sign == "=")
    return compare(_SIGNS[sign], left, right)


def _calculated(field: Field, filling: Filling, scope: Scope) -> object:
    source = "".join(
        f"({shown(number(plain(result_of(each, filling, scope)) or 0))})"
        if isinstance(each, Field)
        else each[0]
        for each in field.code
    )
    formula = source.partition("=")[2].partition("\\")[0].replace("^", "**")
    if not re.fullmatch(r"[-+*/().\d\s]+", formula):
        raise InputError("only + - * / and ^ are worked out in its formula")
    return Filling({}).value(f"{{{{ 0 + ({formula}) }}}}")


def replace(field: Field, runs: list[Element]) -> None:
    first = field.nodes[0]
    if local(first) != "fldSimple":
        run = next(first.iterancestors())
        # Some programs put a whole field into one run, with the words around it.
        if before := [each for each in first.itersiblings(preceding=True) if not is_property(each)]:
            run.addprevious(head := shell(run))
            head.extend(reversed(before))
        first = run
    for run in runs:
        first.addprevious(run)
    for node in field.nodes:
        holder = node.getparent()
        remove(node)
        if holder is not None and local(holder) == "r" and all(map(is_property, holder)):
            remove(holder)


def forget_data_source(package: Package) -> None:
    """Word would ask on opening whether to read it, and its path is the sender's own business."""
    for part in package.related(package.main, "settings"):
        if settings := children(package.parse(part), "mailMerge") and children(
            package.tree(part), "mailMerge"
        ):
            remove(settings[0])
            kinds = ("mailMergeSource", "mailMergeHeaderSource", "recipientData")
            package.unrelate(
                part, *[key for key, link in package.relationships(part).items() if link.kind in kinds]
            )
