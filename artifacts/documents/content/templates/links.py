"""Fills the address of a link. A value cannot change the rest of it, nor lead to a file or a program."""

import re
from urllib.parse import quote, unquote

from artifacts.documents.content.templates.filling import Filling
from artifacts.documents.content.templates.scope import Scope
from artifacts.documents.errors import InputError

_ENCODED = re.compile(r"(?i)%7B%7B.{1,1500}?%7D%7D")
# Word takes an address with no scheme for a file beside the document.
_FOLDER = re.compile(r"(?i)^file:[^{]*[/\\](?=\{\{)")
_SAFE = re.compile(r"(?i)https?://|mailto:|tel:|\{\{")


def as_typed(address: str) -> str:
    return _FOLDER.sub("", _ENCODED.sub(lambda match: unquote(match[0]), address))


def filled_address(address: str, filling: Filling, scope: Scope) -> str:
    """Empty if its value is."""
    typed = as_typed(address)
    new = filling.text(typed, scope, _escaped)
    if typed.startswith("{") and new and not _SAFE.match(new):
        if re.fullmatch(r"[^@:/]+@[^@:/]+", new):
            return f"mailto:{new}"
        if not re.match(r"[\w-]+(\.[\w-]+)+($|[/?])", new):
            raise InputError(
                f'{typed[:80]}: "{new[:80]}" is no address of the web, of e-mail or of a telephone.'
            )
        return f"https://{new}"
    return new


def _escaped(before: str, value: str) -> str:
    if not before or re.fullmatch("(?i)https?://", before):
        value = re.sub("(?i)^https?://", "", value.strip()) if before else value.strip()
        return quote(value, safe="/:@?&=#%+,;~!$'()*[]")
    return quote(value, safe="" if "?" in before else "/@+")
