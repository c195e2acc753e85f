"""Documents that are made with no turn. They lie in the agent's directory, and each is its first chat's."""

import os
import secrets
from pathlib import Path
from typing import BinaryIO

from artifacts.models import Agent
from artifacts.models.files import sha256_of, sha256_of_stream
from artifacts.store.journal import is_storable
from artifacts.system.fence import Fence, FencedFile
from artifacts.system.fenced_output import place
from artifacts.system.locks import locked
from artifacts.system.places import NO_CHAT, UNKNOWN_CHAT, is_own
from artifacts.system.refusal import Cause, Refusal
from delivery.models import Document, profile_of
from delivery.workspaces.other_chats import has_other_chats

NAMESAKES_FOLDER = "documents"


def document_at(agent: Agent, file: FencedFile) -> Document | None:
    directory = os.path.realpath(agent.directory)
    if not file.path.is_relative_to(directory) or not is_storable(str(file.path)):
        return None
    path = file.path.relative_to(directory)
    document = agent.documents.filter(path=str(path)).first() if is_own(path.parts) else None
    return document if document and document.sha256 == sha256_of(file) else None


def claim_document(agent: Agent, file: FencedFile, chat_key: str) -> None:
    """Call it before a file is delivered. Of two chats that ask for one document at once, one is refused."""
    if (document := document_at(agent, file)) is None:
        return
    free = [UNKNOWN_CHAT, NO_CHAT, chat_key]
    same = agent.documents.filter(pk=document.pk, sha256=document.sha256, chat__in=free)
    if not same.update(chat=chat_key) and chat_key != NO_CHAT and not profile_of(agent).shared_workspace:
        raise Refusal(Cause.OTHER_CHAT)


def keep_document(agent: Agent, name: str, built: BinaryIO) -> Path:
    """Write `built` at `name` in the agent's directory or, where that would cost a file, in a folder of its own."""
    fence, digest = Fence(agent.directory), sha256_of_stream(built)
    with locked(f"documents-{agent.pk}"):
        root, parts = fence.locate(agent.directory / name)
        if not _may_write(agent, fence, root.joinpath(*parts)):
            parts = (NAMESAKES_FOLDER, secrets.token_hex(4), parts[-1])
        # The row comes first: without one, the file would pass for one of the agent's own.
        values = {"sha256": digest, "chat": UNKNOWN_CHAT}
        document, is_new = agent.documents.update_or_create(path="/".join(parts), defaults=values)
        try:
            return place(built, root, parts)
        except BaseException:
            if is_new:
                document.delete()
            raise


def _may_write(agent: Agent, fence: Fence, path: Path) -> bool:
    """Only over a document that was delivered. With several chats an old marker could then name another's file."""
    if not fence.holds(str(path)):
        return True
    try:
        with fence.open(path) as file:
            document = document_at(agent, file)
    except Refusal:
        return False
    if document is None or document.chat == UNKNOWN_CHAT:
        return False
    return document.chat == NO_CHAT or not has_other_chats(agent, document.chat)
