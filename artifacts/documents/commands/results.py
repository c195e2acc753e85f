"""What a command answers with. A result is a dataclass: its fields are its JSON, and `str` gives its text."""

from collections.abc import Sequence
from typing import Self

from artifacts.documents.findings import Finding


class Result:
    @property
    def is_faulty(self) -> bool:
        """Whether the command did its work and found an error in the document."""
        return False

    @property
    def failure(self) -> dict[str, str]:
        """The `error` and `code` of a command that did not do what was asked. They are part of its JSON."""
        return {}

    @property
    def pictures(self) -> Sequence[bytes]:
        """PNG images, for a door that can show them."""
        return ()

    def without_pictures(self) -> Self:
        """For a door that shows them beside the text."""
        return self

    def add(self, notes: Sequence[Finding]) -> None:
        """What the call has to say of the files that were written. What went as asked is no warning."""
        for note in notes:
            if note.code != "not_protected" and "done" in vars(self):
                vars(self)["done"].append(note.message)
            else:
                vars(self)["findings"].append(note)

    def as_json(self) -> str:
        import json

        return json.dumps(self.failure | vars(self), default=_plain, ensure_ascii=False)

    def shown_as(self, format: object) -> str:
        return self.as_json() if str(format).lower() == "json" else str(self)


def _plain(value: object) -> object:
    import base64

    return base64.b64encode(value).decode() if isinstance(value, bytes) else vars(value)
