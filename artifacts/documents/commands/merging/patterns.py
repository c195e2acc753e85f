"""An `out` with placeholders, and the names that it can lead to. The REST worker allows no others to be written."""

import re
from pathlib import PurePosixPath

TAG = re.compile(r"\{\{.*?\}\}|\{%.*?%\}")
# A slash within a tag, as in a date's format, parts no folders.
_PART = re.compile(rf"(?:{TAG.pattern}|[^/])+")


class Pattern:
    """`folder` is what stands before the first of the `parts` that has a tag."""

    def __init__(self, out: str) -> None:
        found = list(_PART.finditer(out))
        first = next((index for index, part in enumerate(found) if TAG.search(part[0])), len(found))
        self.parts = [part[0] for part in found[first:]]
        self.folder = PurePosixPath(out[: found[first].start()] if self.parts else out)
        self.suffix = PurePosixPath(TAG.sub("x", out)).suffix

    def bundle(self, number: int) -> str:
        """The name of a zip of the files, counted from 1."""
        stem = self.folder.name.strip(".")[:60] or "documents"
        return str(self.folder / f"{stem}{f'-{number}' * (number > 1)}.zip")

    def leads_to(self, name: str) -> bool:
        path = PurePosixPath(name)
        if not self.parts or not path.is_relative_to(self.folder):
            return False
        below = path.relative_to(self.folder).parts
        is_shaped = (len(below), path.suffix) in ((len(self.parts), self.suffix), (1, ".zip"))
        return is_shaped and not any(part.startswith(".") for part in below)
