"""The files that a chat sent and received, and their copies in its workspace. No turn sees the archive itself."""

import logging
import os
import uuid
from contextlib import suppress
from pathlib import Path

from django.db.models import Q

from artifacts.models import SHARED, Agent, Artifact
from artifacts.models.files import ArtifactQuerySet
from artifacts.store.journal import is_storable
from artifacts.system.fence import FencedFile, copy_into, open_folder
from artifacts.system.places import ARCHIVE_FOLDER, CHATS_FOLDER, SHARED_WORKSPACE, is_chat_key, turn_id_in
from artifacts.system.refusal import Refusal
from delivery.models import Delivery, Status
from delivery.models.outgoing import DeliveryQuerySet

logger = logging.getLogger(__name__)

PARTIAL_PREFIX = ".copying-"


def deliveries_to(chat_key: str) -> DeliveryQuerySet:
    """A held file went to nobody."""
    turn_id = turn_id_in(chat_key)
    to = Q(reply__turn=turn_id) if turn_id else Q(reply__chat__key=chat_key)
    return Delivery.objects.filter(to).exclude(status=Status.HELD)


def files_of_chat(chat_key: str) -> ArtifactQuerySet:
    """Those that came from the chat, were made for it, or went to it."""
    own = Artifact.objects.filter(chat=chat_key).values("pk")
    sent = deliveries_to(chat_key).exclude(artifact=None).order_by().values("artifact")
    return Artifact.objects.filter(pk__in=own.union(sent, all=True))


def original_of(agent: Agent, file: FencedFile) -> Artifact | None:
    """The archived file of which this is, or was, the copy in a workspace."""
    workspace, name = file.path.parent.parent.name, file.path.name
    copies = Path(os.path.realpath(agent.directory), CHATS_FOLDER, workspace, ARCHIVE_FOLDER)
    if file.path.parent != copies or not is_storable(name):
        return None
    if workspace == SHARED_WORKSPACE:
        return Artifact.objects.filter(agent__in=[agent.pk, SHARED], name=name).first()
    # Any name can be given to a file there, that of another chat's too.
    return files_of_chat(workspace).filter(name=name).first() if is_chat_key(workspace) else None


def copy_chat_files(agent: Agent, chat_key: str, workspace: Path) -> None:
    """Add the copies that `attachments/` lacks. Raises `OSError` if the disk refuses."""
    standing = Artifact.objects.filter(pruned_at=None, tombstone=None)
    with open_folder(workspace, [ARCHIVE_FOLDER]) as folder:
        present = set(os.listdir(folder))
        for agent_id, name in (files_of_chat(chat_key) & standing).values_list("agent", "name"):
            if name not in present:
                _copy(Artifact(agent_id=agent_id, name=name), folder)
                # An erasure that began meanwhile has looked here already.
                if not standing.filter(agent=agent_id, name=name).exists():
                    with suppress(FileNotFoundError):
                        os.unlink(name, dir_fd=folder)


def _copy(artifact: Artifact, folder: int) -> None:
    try:
        with artifact.open() as file:
            copy_into(folder, artifact.name, file.stream, PARTIAL_PREFIX + uuid.uuid4().hex)
    except Refusal as refusal:
        logger.warning("An archived file was not copied to its chat's workspace: %s", refusal.cause)
