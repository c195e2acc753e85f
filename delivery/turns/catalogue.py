"""The skills that an agent has: the four bundled ones, and its own `skills/*/SKILL.md`."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import yaml

from artifacts.system.fence import Fence
from artifacts.system.file_types import Family
from artifacts.system.names import showable
from artifacts.system.refusal import Refusal
from delivery import skills

SKILL_FOR = {
    Family.DOCUMENT: "docx",
    Family.SHEET: "xlsx",
    Family.SLIDES: "pptx",
    Family.PDF: "pdf",
    Family.IMAGE: "pdf",
}
"""With `artifacts.system.file_types`, the table from a file's extension to its skill. A photo is read as a scan is."""

MAX_OWN_SKILLS = 100
MAX_SKILL_KIB = 64
_MAX_DESCRIPTION_CHARS = 1024
_FRONT_MATTER = re.compile(r"\s*+---[ \t]*\n(.*?)\n---[ \t]*(?:\n|\Z)", re.DOTALL)


@dataclass(frozen=True)
class Skill:
    name: str
    description: str
    keywords: tuple[str, ...]
    text: str
    path: Path
    bundled: bool = False


@dataclass(frozen=True)
class Catalogue:
    skills: tuple[Skill, ...]
    problems: tuple[str, ...]
    """Why each of the agent's own skills that is missing was left out."""


class _Unusable(Exception):
    pass


def catalogue(directory: Path, fence: Fence) -> Catalogue:
    """In the same order every time. An agent's own skill takes the place of a bundled one of its name."""
    found = {skill.name: skill for skill in _bundled()}
    problems = []
    for count, path in enumerate(sorted(directory.glob("skills/[!.]*/SKILL.md"))):
        try:
            if count >= MAX_OWN_SKILLS:
                raise _Unusable(f"Only the first {MAX_OWN_SKILLS} skills are read.")
            # The agent can write here, and the text goes to whoever asks for a turn.
            with fence.open(path) as file:
                skill = _parse(file.stream.read(MAX_SKILL_KIB * 1024 + 1), path)
            found[skill.name] = skill
        except (Refusal, _Unusable) as problem:
            problems.append(f"{showable(str(path))}: {problem}")
    return Catalogue(tuple(found.values()), tuple(problems))


@cache
def _bundled() -> list[Skill]:
    paths = (Path(skills.__file__).with_name(name) / "SKILL.md" for name in dict.fromkeys(SKILL_FOR.values()))
    return [_parse(path.read_bytes(), path, bundled=True) for path in paths]


@lru_cache(maxsize=2 * MAX_OWN_SKILLS)
def _parse(content: bytes, path: Path, *, bundled: bool = False) -> Skill:
    if len(content) > MAX_SKILL_KIB * 1024:
        raise _Unusable(f"It is larger than the limit of {MAX_SKILL_KIB} KiB.")
    try:
        text = content.decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError:
        raise _Unusable("It is not saved as UTF-8.") from None
    front = _FRONT_MATTER.match(text)
    try:
        fields = yaml.load(front[1], yaml.BaseLoader) if front else None
    except (yaml.YAMLError, RecursionError):
        raise _Unusable(
            "Its front matter is not valid YAML. A text that holds a colon needs quotes."
        ) from None
    description = fields.get("description") if isinstance(fields, dict) else None
    if not front or not isinstance(description, str) or not description.strip():
        raise _Unusable("It does not begin with front matter that has a description.")
    assert isinstance(fields, dict)
    one_line = showable(" ".join(description.split()))[:_MAX_DESCRIPTION_CHARS]
    body = text[front.end() :].strip()
    return Skill(showable(path.parent.name), one_line, _keywords(fields.get("metadata")), body, path, bundled)


def _keywords(metadata: object) -> tuple[str, ...]:
    given = metadata.get("keywords") if isinstance(metadata, dict) else None
    words = given if isinstance(given, list) else re.split("[,，、]", given) if isinstance(given, str) else []
    return tuple(word.strip() for word in words if isinstance(word, str) and word.strip())
