"""Finds the copies of files that are being erased, by their bytes: a copy may have any name, and be anywhere.

Another chat's own file stays, even if it has the same bytes.
"""

import stat
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import compress
from pathlib import Path
from typing import Any

from django.dispatch import receiver

from artifacts.models import SHARED, Agent, Artifact, Tombstone
from artifacts.models.files import ArtifactQuerySet
from artifacts.models.tasks import place_of
from artifacts.signals import erasing
from artifacts.store.importing import batches
from artifacts.system.fence import MAX_FILE_SIZE
from artifacts.system.places import (
    ARCHIVE_FOLDER,
    CHATS_FOLDER,
    NOT_ONE_CHAT,
    is_chat_key,
    is_own,
    workspace_holding,
)
from delivery.erasure.recipients import chats_sent
from delivery.erasure.walking import Item, item_at, walk, workspaces_of
from delivery.models import Document, profile_of
from delivery.workspaces.copies import PARTIAL_PREFIX, files_of_chat

_SECONDS_TO_COPY = 60


@dataclass(frozen=True)
class Original:
    """What is known of a file whose copies are wanted. Of one that has no row, that is only its hash and chat."""

    agent_id: str
    sha256: str
    chat: str
    size: int | None = None
    name: str = ""
    source_path: str = ""
    sent_to: frozenset[tuple[str, str]] = field(default_factory=frozenset)
    """The agent and the key of each chat."""

    @classmethod
    def of(cls, file: Artifact) -> "Original":
        sent_to = frozenset(chats_sent(file))
        return cls(file.agent_id, file.sha256, file.chat, file.size, file.name, file.source_path, sent_to)

    @cached_property
    def _was_in(self) -> set[str | None]:
        written_in = workspace_holding(place_of(self.agent_id, self.source_path).split("/"))
        return {self.chat, written_in, *(key for _agent_id, key in self.sent_to)}

    def may_be_in(self, chat_key: str) -> bool:
        return self.chat in NOT_ONE_CHAT or self.agent_id == SHARED or chat_key in self._was_in

    def concerns(self, agent: Agent) -> bool:
        return self.agent_id in (agent.pk, SHARED) or any(agent.pk == sent[0] for sent in self.sent_to)


@dataclass(frozen=True)
class Copy:
    agent: Agent
    root: Path
    item: Item
    is_own: bool = False
    """One of the agent's own files, which goes only when asked."""

    @property
    def path(self) -> Path:
        return self.root.joinpath(*self.item.parts)


class Search:
    """For the copies of `originals`. `going` are the archived files whose copies need no sparing."""

    def __init__(self, originals: Collection[Original], going: Collection[Artifact] = ()) -> None:
        self.originals = originals
        self.going = {file.pk for file in going}

    def copies(self) -> Iterator[Copy]:
        """Those that go by default: in workspaces, and documents."""
        for agent, originals in self._by_agent():
            for workspace in workspaces_of(agent):
                yield from self._in_workspace(agent, workspace, originals)
            for document in self._documents(agent, originals):
                yield from (Copy(agent, agent.directory, item) for item in file_of(document))

    def own_files(self) -> Iterator[Copy]:
        for agent, concerned in self._by_agent():
            originals = [original for original in concerned if original.agent_id == agent.pk]
            holds, documents = _matcher(originals), set(agent.documents.values_list("path", "sha256"))
            for item in (
                walk(agent.directory, (), lambda folder: is_own((*folder.parts, ""))) if originals else ()
            ):
                digest = holds(item) if is_own(item.parts) else None
                if digest and ("/".join(item.parts), digest) not in documents:
                    yield Copy(agent, agent.directory, item, is_own=True)
            for root in map(Path, profile_of(agent).write_paths):
                for source in {Path(original.source_path) for original in originals}:
                    if root in source.parents and ".." not in source.parts:
                        found = item_at(root, source.relative_to(root).parts)
                        yield from (Copy(agent, root, item, is_own=True) for item in found if holds(item))

    def remove_copies(self) -> None:
        """Raises `OSError`."""
        for copy in self.copies():
            copy.item.remove()
        for agent, originals in self._by_agent():
            for document in self._documents(agent, originals):
                document.delete()

    def remove_own_files(self) -> None:
        """And the links by which workspaces show them, which bear their names. Raises `OSError`."""
        for copy in self.own_files():
            copy.item.remove()
            for workspace in workspaces_of(copy.agent) if copy.root == copy.agent.directory else ():
                for item in item_at(copy.root, (CHATS_FOLDER, workspace, *copy.item.parts)):
                    if stat.S_ISLNK(item.status.st_mode):
                        item.remove()

    def _by_agent(self) -> Iterator[tuple[Agent, list[Original]]]:
        for agent in Agent.objects.real() if self.originals else ():
            if originals := [original for original in self.originals if original.concerns(agent)]:
                yield agent, originals

    def _documents(self, agent: Agent, originals: Sequence[Original]) -> Iterator[Document]:
        for some in batches(originals):
            for document in agent.documents.filter(sha256__in={original.sha256 for original in some}):
                same = (original for original in some if original.sha256 == document.sha256)
                if document.chat in NOT_ONE_CHAT or self._means(list(same), document.chat):
                    yield document

    def _means(self, same: Sequence[Original], chat_key: str) -> bool:
        """Whether, in that chat, the bytes of `same` are a copy of one of them and not a file of its own."""
        if any(original.name and original.chat == chat_key for original in same):
            return True
        reached = any(original.may_be_in(chat_key) for original in same)
        return reached and not self._staying(files_of_chat(chat_key).filter(sha256=same[0].sha256))

    def _staying(self, files: ArtifactQuerySet) -> list[Artifact]:
        return [file for file in files.filter(tombstone=None) if file.pk not in self.going]

    def _in_workspace(self, agent: Agent, workspace: str, originals: Sequence[Original]) -> Iterator[Copy]:
        is_one_chats = is_chat_key(workspace)
        originals = [original for original in originals if not is_one_chats or original.may_be_in(workspace)]
        if not originals:
            return
        holds, names = _matcher(originals), {original.name for original in originals}
        by_digest = defaultdict(list)
        for original in originals:
            by_digest[original.sha256].append(original)

        @cache
        def twins(digest: str) -> list[Artifact]:
            """The files with those bytes that stay."""
            sizes = {original.size for original in by_digest[digest]}
            files = Artifact.objects.filter(agent__in=[agent.pk, SHARED], sha256=digest)
            return self._staying(files if None in sizes else files.filter(size__in=sizes))

        def goes(item: Item) -> bool:
            in_attachments = len(item.above) == 3 and item.above[2] == ARCHIVE_FOLDER
            if in_attachments and item.name.startswith(PARTIAL_PREFIX):
                # Whoever is still copying looks for a tombstone afterwards.
                return item.status.st_mtime < time.time() - _SECONDS_TO_COPY
            if in_attachments and item.name in names:
                return True
            if not (digest := holds(item)):
                return False
            if in_attachments and any(twin.name == item.name for twin in twins(digest)):
                return False
            if is_one_chats:
                return self._means(by_digest[digest], workspace)
            place, same = "/".join(item.parts), by_digest[digest]
            theirs = (twin for twin in twins(digest) if all(twin.chat != original.chat for original in same))
            return not any(place_of(agent.pk, twin.source_path) == place for twin in theirs)

        for item in walk(agent.directory, (CHATS_FOLDER, workspace)):
            if item.is_file and goes(item):
                yield Copy(agent, agent.directory, item)


def file_of(document: Document) -> Iterator[Item]:
    """Nothing if its path has come to hold other bytes."""
    for item in item_at(Agent(pk=document.agent_id).directory, document.path.split("/")):
        if item.is_file and item.sha256() == document.sha256:
            yield item


def _matcher(originals: Iterable[Original]) -> Callable[[Item], str | None]:
    """Gives the hash of an item that holds the bytes of one of them. Only a file of the right size is read."""
    digests = {original.sha256 for original in originals}
    sizes = {original.size for original in originals}

    def holds(item: Item) -> str | None:
        size = item.status.st_size
        # An empty file is a copy of nothing.
        if item.is_file and size and (size in sizes or (None in sizes and size <= MAX_FILE_SIZE)):
            return digest if (digest := item.sha256()) in digests else None
        return None

    return holds


@receiver(erasing)
def remove_copies(tombstones: Sequence[Tombstone], **kwargs: Any) -> None:
    """A tombstone with no file is one that a restored home learns of, and whose copies it may hold all the same."""
    originals = [
        Original.of(each.artifact) if each.artifact else Original(each.agent_id, each.sha256, each.chat)
        for each in tombstones
    ]
    Search(list(compress(originals, (each.with_working_copy for each in tombstones)))).remove_own_files()
    Search(originals).remove_copies()
