"""What files are called in a zip: their real names, with whatever it takes to tell them apart."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import count
from pathlib import PurePosixPath

from django.utils.translation import gettext as _

from artifacts.models import Artifact
from artifacts.models.agents import Viewer
from artifacts.system.names import MAX_NAME_BYTES, showable
from duduclaw.api.owners import Owner, owners_of

# Windows takes these for folders and drives, or refuses to unpack them.
_RESERVED = re.compile(r'[\\/:*?"<>|]')
_MAX_LABEL_CHARS = 24
_MAX_SUFFIX_CHARS = 16


def portable(name: str) -> str:
    return _RESERVED.sub("_", showable(name))


def names_in_zip(user: Viewer, files: Sequence[Artifact], inferred: Collection[int] = ()) -> list[str]:
    """One for each of `files`. Namesakes of different chats bear the chat, and the `inferred` a mark."""
    owners = owners_of(user, (file.chat for file in files))
    # An inferred file does not even cost an exact one its plain name.
    chats: dict[tuple[str, bool], set[str]] = defaultdict(set)
    for file in files:
        for is_inferred in {True, file.pk in inferred}:
            chats[_folded(file), is_inferred].add(file.chat)
    names, taken = [], set[str]()
    for file in files:
        among = [owners[key] for key in chats[_folded(file), file.pk in inferred]]
        remarks = [_label(owners[file.chat], among)] if len(among) > 1 else []
        remarks += [_("inferred")] if file.pk in inferred else []
        names.append(unused(file.display_name, taken, remarks))
    return names


def _folded(file: Artifact) -> str:
    return portable(file.display_name).casefold()


def _label(owner: Owner, among: Sequence[Owner]) -> str:
    name = str(owner)[:_MAX_LABEL_CHARS]
    if owner.chat and any(other != owner and str(other)[:_MAX_LABEL_CHARS] == name for other in among):
        return f"{name} {owner.chat.external_id[-_MAX_LABEL_CHARS:]}"
    return name


def unused(name: str, taken: set[str], remarks: Sequence[str] = ()) -> str:
    """Names that differ only in case would overwrite each other on most desktops."""
    names = (_with(name, [*remarks, str(n)] if n > 1 else remarks) for n in count(1))
    free = next(candidate for candidate in names if candidate.casefold() not in taken)
    taken.add(free.casefold())
    return free


def _with(name: str, remarks: Sequence[str]) -> str:
    if not remarks:
        return portable(name)
    path = PurePosixPath(portable(name))
    ending = f" ({portable(', '.join(remarks))}){path.suffix[:_MAX_SUFFIX_CHARS]}"
    room = max(0, MAX_NAME_BYTES - len(ending.encode()))
    return path.stem.encode()[:room].decode(errors="ignore") + ending
