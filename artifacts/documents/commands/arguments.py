"""The kinds of argument that a command can take: what each accepts, and how it is described.

Written without msgspec or pydantic, since importing even the first would add a fifth to the time of a small
`extract`. Each kind also takes its value as text, as a command line, a query string and some MCP clients give it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import MISSING, fields
from typing import Annotated, Any, NamedTuple

from artifacts.documents.content.written_numbers import WrittenNumber
from artifacts.documents.errors import InputError

INVALID = "invalid"
Schema = dict[str, Any]


class Kind:
    """`flag` and `metavar` are for the command line, where the field's name would not do."""

    def __init__(self, description: str, *, flag: str = "", metavar: str = "") -> None:
        self.description, self.flag, self.metavar = description, flag, metavar

    def schema(self) -> Schema:
        raise NotImplementedError

    def checked(self, value: object) -> object:
        """What the command gets. Raises `ValueError`, with words that can follow the argument's name."""
        raise NotImplementedError


class Text(Kind):
    def schema(self) -> Schema:
        return {"type": "string"}

    def checked(self, value: object) -> str:
        if isinstance(value, bool) or not isinstance(value, str | int) or "\0" in str(value):
            raise ValueError("it must be a text")
        return str(value)


class Script(Text):
    """It may be awkward to quote in a shell, so the command line also takes it from standard input."""


class TextOrNumber(Text):
    def schema(self) -> Schema:
        return {"anyOf": [{"type": "string"}, {"type": "integer"}]}


class Choice(Text):
    def __init__(self, description: str, *choices: str, flag: str = "") -> None:
        super().__init__(description, flag=flag, metavar="|".join(choices))
        self.choices = choices

    def schema(self) -> Schema:
        return {"type": "string", "enum": list(self.choices)}

    def checked(self, value: object) -> str:
        if str(value).lower() not in self.choices:
            raise ValueError(f"{value} is not one of " + " ".join(f'"{choice}"' for choice in self.choices))
        return str(value).lower()


class Flag(Kind):
    def schema(self) -> Schema:
        return {"type": "boolean"}

    def checked(self, value: object) -> bool:
        word = str(value).lower()
        if word not in ("true", "yes", "1", "false", "no", "0"):
            raise ValueError("it must be true or false")
        return word in ("true", "yes", "1")


class Switch(Flag):
    """It can be turned on or off, and if it is neither the command decides."""


class FlagOrText(Text):
    """Turned on with no value, it has its `usual` one."""

    def __init__(self, description: str, usual: str, *, metavar: str) -> None:
        super().__init__(f"{description}; if only turned on, {usual}", metavar=metavar)
        self.usual = usual

    def schema(self) -> Schema:
        return {"anyOf": [{"type": "boolean"}, {"type": "string"}]}

    def checked(self, value: object) -> Any:
        word = str(value).lower()
        return (
            self.usual
            if word in ("true", "yes")
            else None
            if word in ("false", "no")
            else super().checked(value)
        )


class Count(Kind):
    def schema(self) -> Schema:
        return {"type": "integer", "minimum": 1}

    def checked(self, value: object) -> int:
        digits = str(value).removesuffix(".0")
        if not digits.isdecimal() or len(digits) > 18 or int(digits) < 1:
            raise ValueError(f"{value} is not a whole number above zero")
        return int(digits)


class File(Text):
    """The name of a file to read, for `Call.take`."""


class Output(Text):
    """The name of a file to write, for `Call.draft`."""

    def checked(self, value: object) -> str:
        from artifacts.system.names import MAX_NAME_BYTES, showable

        name = super().checked(value)
        if not name.strip() or showable(name) != name or "📎" in name:
            raise ValueError("a marker line could not hold this name")
        if any(len(part.encode()) > MAX_NAME_BYTES for part in name.split("/")):
            raise ValueError(f"a name has at most {MAX_NAME_BYTES} bytes")
        return name


class OutputFolder(Output):
    """The name of a folder whose files are written."""


class Source(NamedTuple):
    """`name` is that of the file which held it, if one did."""

    content: str | bytes
    name: str = ""


class SourceText(Text):
    """The text itself. The command line names a file that holds it."""

    def checked(self, value: object) -> Any:
        if not isinstance(value, str | Source):
            raise ValueError("it must be a text")
        return Source(value) if isinstance(value, str) else value


class FileList(Kind):
    def schema(self) -> Schema:
        return {"type": "array", "items": {"type": "string"}}

    def checked(self, value: object) -> list[str]:
        names = _decoded(value)
        if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
            raise ValueError("it must be a list of names")
        return names


class TextList(Kind):
    """One text or several. The command line repeats the option."""

    def schema(self) -> Schema:
        return {"type": "array", "items": {"type": "string"}}

    def checked(self, value: object) -> list[str]:
        if isinstance(value, str) and value.lstrip().startswith('["'):
            value = _decoded(value)
        return [Text("").checked(text) for text in (value if isinstance(value, list) else [value])]


class MoreFiles(FileList):
    """The command line takes them after the first file."""


class Pairs(Kind):
    """An object. The command line repeats the option, with the words of `metavar`: `OLD NEW` or `NAME=VALUE`."""

    def schema(self) -> Schema:
        values = [{"type": name} for name in ("string", "number", "boolean", "null")]
        return {"type": "object", "additionalProperties": {"anyOf": values}}

    def checked(self, value: object) -> dict[str, object]:
        if not isinstance(pairs := _decoded(value), dict):
            raise ValueError("it must be an object of names and values")
        return pairs


class Json(Kind):
    """Any JSON, which the command looks into. The command line names a file that holds it."""

    # Whether that file is a program's, and so in Unicode as JSON's standard has it, or may be a person's.
    is_unicode = False

    def schema(self) -> Schema:
        return {"type": "object"}

    def checked(self, value: object) -> object:
        return _decoded(value)


def _decoded(value: object) -> object:
    import json

    try:
        # A number stays as it was written: 1.50 is not 1.5 on an invoice.
        return json.loads(value, parse_float=WrittenNumber) if isinstance(value, str | bytes) else value
    except UnicodeDecodeError as error:
        raise ValueError("the JSON is not in Unicode: save it as UTF-8") from error
    except json.JSONDecodeError as error:
        raise ValueError(f"line {error.lineno}: this is not valid JSON ({error.msg})") from error
    except (RecursionError, ValueError) as error:
        raise ValueError("the JSON nests too deeply, or a number in it is too long") from error


Format = Annotated[str, Choice("How the answer is shown; REST always answers with JSON", "text", "json")]


class Argument(NamedTuple):
    name: str
    kind: Kind
    is_required: bool
    default: object


def arguments_of(definition: Any) -> list[Argument]:
    """The fields of a dataclass, the required ones first."""
    found = []
    for field in fields(definition):
        default = None if field.default is MISSING else field.default
        kind = field.type.__metadata__[0]  # type: ignore[union-attr]
        found.append(Argument(field.name, kind, field.default is MISSING, default))
    return sorted(found, key=lambda argument: not argument.is_required)


def checked(arguments: Sequence[Argument], values: Mapping[str, object]) -> dict[str, Any]:
    """A null or an empty file name counts as not given. An unknown argument is refused, lest a change be skipped."""
    names = [argument.name for argument in arguments]
    if unknown := [name for name in values if name not in names]:
        raise InputError(f"{unknown[0]}: there is no such argument; there are {', '.join(names)}.", INVALID)
    result = {}
    for name, kind, is_required, _ in arguments:
        value = values.get(name)
        try:
            if value is not None and not (value == "" and isinstance(kind, File | Output)):
                result[name] = kind.checked(value)
            elif is_required:
                raise ValueError("it is required")
        except ValueError as error:
            raise InputError(f"{name}: {error}.", INVALID) from error
    return result
