"""Takes an erased file's real name out of the titles and change ledgers of the tasks in which it meant that file."""

import re
from collections.abc import Collection, Sequence
from functools import cache

from django.db.models import Q

from artifacts.models import Artifact, Change, Op, Origin, Task
from artifacts.models.files import ArtifactQuerySet
from artifacts.places import CHATS_FOLDER, NOT_ONE_CHAT, TURN_KEY_PREFIX, is_chat_key
from delivery.erasure.spelling import Name

_WORKSPACE = re.compile(rf"(?<![\w.-]){CHATS_FOLDER}/([\w-]+)")


def strike_in_tasks(
    going: Sequence[Artifact], staying: ArtifactQuerySet, name: Name, chats: Collection[tuple[str, str]]
) -> None:
    """`staying` are the other files of that name. `chats` are those that knew one of `going`, by agent and key."""
    agents = {going[0].agent_id, *(agent_id for agent_id, _key in chats)}
    keys = {key for _agent_id, key in chats if key not in NOT_ONE_CHAT}
    chats_of = cache(_chats_of)

    def means(task_id: str, in_chats: frozenset[str], is_write: bool) -> bool:
        # An upload is not what an agent wrote.
        files = [file for file in going if not (is_write and file.origin == Origin.UPLOADED)]
        rivals = staying.exclude(origin=Origin.UPLOADED) if is_write else staying
        if not files or (in_chats and keys.isdisjoint(in_chats)):
            return False
        ours = Artifact.objects.filter(pk__in=[file.pk for file in files])
        if in_chats:
            rivals = rivals.filter(Q(chat__in=in_chats) | Q(deliveries__reply__chat__key__in=in_chats))
        if not rivals.exists():
            return True
        named = Q(link__task=task_id) | Q(deliveries__reply__task=task_id) | Q(arrival__turn__task=task_id)
        for of_task in (lambda files: files.filter(named), lambda files: files.of_task(task_id)):
            if of_task(rivals).exists():
                return False
            if of_task(ours).exists():
                return True
        # It cannot be told. A line of the ledger is still needed by the file that stays.
        return bool(in_chats) and not is_write

    def linked_or_meant(task_id: str, workspaces: frozenset[str], is_write: bool = False) -> bool:
        in_chats = workspaces or chats_of(task_id)
        if not workspaces and not keys and any(_task_of(file) == task_id for file in going):
            in_chats = frozenset()
        return means(task_id, in_chats, is_write)

    is_meant = cache(linked_or_meant)
    in_title = Q(*(("title__icontains", spelling) for spelling in name.spellings), _connector=Q.OR)
    for task_id, title in list(Task.objects.filter(in_title, agent__in=agents).values_list("pk", "title")):
        if name.is_in(title) and is_meant(task_id, frozenset()):
            Task.objects.filter(pk=task_id).update(title=name.strike(title))
    in_command = Q(*(("path__contains", spelling) for spelling in name.spellings), _connector=Q.OR)
    named = Q(name=going[0].display_name) | (Q(op=Op.SHELL) & in_command)
    for line in list(Change.objects.filter(named, agent__in=agents)):
        is_write = line.op != Op.SHELL
        workspaces = _workspaces_in(line.place if is_write else line.path)
        if (is_write or name.is_in(line.path)) and is_meant(line.task_id, workspaces, is_write):
            line.delete()


def _task_of(file: Artifact) -> str | None:
    link = getattr(file, "link", None)
    return link.task_id if link else None


def _workspaces_in(text: str) -> frozenset[str]:
    return frozenset(filter(is_chat_key, _WORKSPACE.findall(text)))


def _chats_of(task_id: str) -> frozenset[str]:
    """The chats for which a task is known to be done."""
    task = Task(pk=task_id)
    keys = set(task.links.values_list("artifact__chat", flat=True))
    for key, turn_id in (
        *task.replies.values_list("chat__key", "turn"),
        *task.turns.values_list("chat__key", "pk"),
    ):
        keys.add(key or (TURN_KEY_PREFIX + turn_id.hex if turn_id else ""))
    for place in task.changes.filter(place__startswith=f"{CHATS_FOLDER}/").values_list("place", flat=True):
        keys |= _workspaces_in(place)
    return frozenset(keys.difference(NOT_ONE_CHAT))
