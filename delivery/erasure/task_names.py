"""Takes an erased file's real name out of the titles and change ledgers of the tasks in which it meant that file."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache

from django.db.models import Q

from artifacts.models import Artifact, Change, Op, Origin, Task
from artifacts.models.files import ArtifactQuerySet
from artifacts.models.tasks import place_of
from artifacts.system.places import CHATS_FOLDER, NOT_ONE_CHAT, is_chat_key, turn_key
from delivery.erasure.name_matching import Name

_WORKSPACE = re.compile(rf"(?<![\w.-]){CHATS_FOLDER}/([\w-]+)")


def strike_in_tasks(
    going: Sequence[Artifact], staying: ArtifactQuerySet, name: Name, chats: Collection[tuple[str, str]]
) -> None:
    """`staying` are the other files of that name. `chats` are those that knew one of `going`, by agent and key."""
    agents = {going[0].agent_id, *(agent_id for agent_id, _key in chats)}
    keys = {key for _agent_id, key in chats if key not in NOT_ONE_CHAT}
    is_meant = cache(_Namesakes(going, staying, keys).is_one_that_goes)
    in_title = Q(*(("title__icontains", spelling) for spelling in name.spellings), _connector=Q.OR)
    for task_id, title in list(Task.objects.filter(in_title, agent__in=agents).values_list("pk", "title")):
        if name.is_in(title) and is_meant(task_id, frozenset(), False):
            Task.objects.filter(pk=task_id).update(title=name.strike(title))
    in_command = Q(*(("path__contains", spelling) for spelling in name.spellings), _connector=Q.OR)
    named = Q(name=going[0].display_name) | (Q(op=Op.SHELL) & in_command)
    for line in list(Change.objects.filter(named, agent__in=agents)):
        is_write = line.op != Op.SHELL
        workspaces = _workspaces_in(line.place if is_write else line.path)
        if (is_write or name.is_in(line.path)) and is_meant(line.task_id, workspaces, is_write):
            line.delete()


@dataclass(frozen=True)
class _Namesakes:
    going: Sequence[Artifact]
    staying: ArtifactQuerySet
    chat_keys: set[str]
    """Of the chats that knew one of `going`."""

    def is_one_that_goes(self, task_id: str, workspaces: frozenset[str], is_write: bool) -> bool:
        """Of the name in a task's title, or in a line of its ledger that has paths in `workspaces`."""
        ours, rivals = Artifact.objects.filter(pk__in=[file.pk for file in self.going]), self.staying
        if is_write:  # An upload is not what an agent wrote.
            ours, rivals = (files.exclude(origin=Origin.UPLOADED) for files in (ours, rivals))
        named = Q(link__task=task_id) | Q(deliveries__reply__task=task_id) | Q(arrival__turn__task=task_id)
        is_the_tasks = ours.filter(named).exists()
        chats = workspaces or _chats_of(task_id)
        if not ours.exists():
            return False
        if chats and self.chat_keys.isdisjoint(chats) and (self.chat_keys or not is_the_tasks):
            return False
        if not chats and not is_the_tasks and self._wrote_another(task_id):
            return False
        if chats & self.chat_keys:
            rivals = rivals.filter(Q(chat__in=chats) | Q(deliveries__reply__chat__key__in=chats))
        if not rivals.exists():
            return True
        if rivals.filter(named).exists():
            return False
        if is_the_tasks:
            return True
        if rivals.of_task(task_id).exists():
            return False
        # Where it cannot be told, a line of the ledger is still needed by the file that stays.
        return ours.of_task(task_id).exists() or (bool(chats) and not is_write)

    def _wrote_another(self, task_id: str) -> bool:
        """Whether its ledger has the name only in other places than those from which a chat's files came."""
        writes = Change.objects.writes().filter(task=task_id, name=self.going[0].display_name)
        places = set(writes.values_list("place", flat=True))
        sources = {place_of(file.agent_id, file.source_path) for file in self.going if file.source_path}
        came_over_the_network = not sources and any(file.origin != Origin.UPLOADED for file in self.going)
        return bool(self.chat_keys and places) and not came_over_the_network and places.isdisjoint(sources)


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
        keys.add(key or (turn_key(turn_id) if turn_id else ""))
    for place in task.changes.filter(place__startswith=f"{CHATS_FOLDER}/").values_list("place", flat=True):
        keys |= _workspaces_in(place)
    return frozenset(keys.difference(NOT_ONE_CHAT))
