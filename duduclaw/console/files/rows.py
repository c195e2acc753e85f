"""All that a page says about each of some files, gathered in a number of queries that does not grow."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from artifacts.models import Agent, Artifact
from artifacts.models.agents import Viewer
from artifacts.system.refusal import Refusal
from artifacts.tasks.attribution import Link, links_of
from delivery.models import Arrival, Chat, Delivery
from duduclaw.api.owners import Owner, owners_of
from previews.states import Preview, previews_of


@dataclass(frozen=True)
class FileRow:
    """`deliveries` are newest first. `fault` says why the archived copy cannot be opened."""

    file: Artifact
    whose: Owner
    link: Link | None
    deliveries: list[Delivery]
    received_from: Chat | None
    fault: Refusal | None
    preview: Preview

    @property
    def present(self) -> bool:
        return self.fault is None and self.file.pruned_at is None

    @property
    def recipients(self) -> list[Delivery]:
        """The last delivery to each chat, newest first."""
        last: dict[int | None, Delivery] = {}
        for delivery in self.deliveries:
            if delivery.successor is None:
                last.setdefault(delivery.reply.chat_id, delivery)
        return list(last.values())


def rows_for(user: Viewer, files: Sequence[Artifact], task_id: str | None = None) -> list[FileRow]:
    # A file in the shared archive is seen by all staff, but not so what another agent did with it.
    agents = set(Agent.objects.visible_to(user).values_list("pk", flat=True))
    links = {pk: link for pk, link in links_of(files, within=task_id).items() if link.task.agent_id in agents}
    sent = Delivery.objects.filter(artifact__in=files).select_related("reply__chat__channel", "resent_as")
    deliveries = defaultdict(list)
    for delivery in sent.defer("reply__text").order_by("-updated_at", "-pk"):
        if delivery.reply.agent_id in agents:
            deliveries[delivery.artifact_id].append(delivery)
    arrivals = Arrival.objects.filter(artifact__in=files).select_related("turn__chat__channel")
    chats = {arrival.artifact_id: arrival.turn.chat for arrival in arrivals}
    previews, owners = previews_of(files), owners_of(user, (file.chat for file in files))
    return [
        FileRow(
            file,
            owners[file.chat],
            links.get(file.pk),
            deliveries[file.pk],
            chats.get(file.pk),
            fault_of(file),
            previews[file.pk],
        )
        for file in files
    ]


def fault_of(file: Artifact) -> Refusal | None:
    try:
        with file.open():
            return None
    except Refusal as refusal:
        return refusal
