"""The kinds of argument that hold a password."""

from contextlib import suppress
from typing import Any

from artifacts.documents.commands.arguments import FileList, Schema, Text


class Password(Text):
    """No door stores, logs or repeats it."""

    MAX_CHARS = 255

    def __init__(self, description: str) -> None:
        super().__init__(description, metavar="PASSWORD")

    def schema(self) -> Schema:
        return {"type": "string", "format": "password"}

    def checked(self, value: object) -> Any:
        text = super().checked(value)
        if not 0 < len(text) <= self.MAX_CHARS or any("\ud800" <= each <= "\udfff" for each in text):
            raise ValueError(f"it must be a text of 1 to {self.MAX_CHARS} characters, in UTF-8")
        return text


class Passwords(Password):
    """One, or one for each file. Each is tried on every protected file."""

    MAX_COUNT = 20

    def schema(self) -> Schema:
        return {"anyOf": [super().schema(), {"type": "array", "items": super().schema()}]}

    def checked(self, value: object) -> Any:
        given = value if isinstance(value, list) else [value]
        if isinstance(value, str) and value.startswith('["'):
            # Either a list that was given as text, or a password that only looks like one.
            with suppress(ValueError):
                given += FileList("").checked(value)
        if len(given) > self.MAX_COUNT:
            raise ValueError(f"there may be {self.MAX_COUNT} at most")
        return [Password.checked(self, each) for each in given if each != ""]
