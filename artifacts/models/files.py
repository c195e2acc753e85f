"""What is in the archives, and where each file came from."""

import hashlib
from functools import cache
from pathlib import Path
from typing import BinaryIO, NamedTuple, Self

from django.db import connection, models
from django.db.models import Exists, OuterRef, Q, Value
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from artifacts.models.agents import SHARED, Agent, OwnedQuerySet, Viewer
from artifacts.models.leases import Leased
from artifacts.models.ledger_matching import matching_write, unindexed
from artifacts.models.search import FoldedNameField, Scan, text_holds
from artifacts.models.search_tokens import terms_of
from artifacts.models.tasks import Round, TaskLink, window_holds
from artifacts.system.fence import FencedFile, open_below
from artifacts.system.file_types import Format, format_of
from artifacts.system.names import split_archive_name
from artifacts.system.places import ARCHIVE_FOLDER, MAX_KEY_CHARS, UNKNOWN_CHAT
from artifacts.system.refusal import Cause, Refusal

READ_ATTEMPTS = 3
MAX_EXTENSION_CHARS = 16


class Origin(models.TextChoices):
    DECLARED = "declared", _("Declared")
    SWEPT = "swept", _("Swept")
    UPLOADED = "uploaded", _("Uploaded")
    PRODUCED = "produced", _("Produced")  # Derived from the change ledger when read; never stored.
    UNKNOWN = "unknown", _("Unknown")


FROM_AGENT = (Origin.DECLARED, Origin.SWEPT)


def side_of(origin: str) -> tuple[str, ...]:
    """The origins among which files of one name are versions of one file."""
    return FROM_AGENT if origin in (*FROM_AGENT, Origin.PRODUCED) else (origin,)


class Series(NamedTuple):
    """What the versions of a file have in common. `task_id` is that of an exact link, or empty."""

    agent_id: str
    name: str
    origins: tuple[str, ...]
    chat: str
    task_id: str


def series_of(file: "Artifact", task_id: str) -> Series | None:
    """None where the records cannot show that any other file is a version of this one."""
    if file.origin == Origin.UNKNOWN:
        return None  # Its name may be a sanitized one, which is no identity.
    if file.chat == UNKNOWN_CHAT and not (task_id and file.origin in FROM_AGENT):
        return None
    return Series(file.agent_id, file.display_name, side_of(file.origin), file.chat, task_id)


class ArtifactQuerySet(OwnedQuerySet["Artifact"]):
    def newest_first(self) -> Self:
        return self.order_by("-produced_at", "-id")

    def listed_for(self, user: Viewer, agent_id: str, origin: str) -> Self:
        """Each condition is optional. The caller has checked that `agent_id` is one of the user's."""
        files = self.filter(agent=agent_id) if agent_id else self.visible_to(user)
        if origin and not agent_id and connection.vendor == "sqlite":
            # Given one origin and several agents, SQLite walks that origin's files of every agent.
            return files.filter(origin__in=[origin, ""])
        return files.filter(origin=origin) if origin else files

    def search(self, query: str) -> Self:
        """The files that hold every word and quoted phrase of `query`, in their name or their text."""
        found = self
        for term in terms_of(query):
            named = Q(folded_name__contains=term.text)
            if split_archive_name(term.text)[0] is not None:
                named |= Q(name__istartswith=term.text)
            found = found.filter(named | text_holds(term) if term.tokens else named)
        return found

    def versions_of(self, artifact: "Artifact") -> Self:
        """Newest first, `artifact` among them: the files of its `Series`."""
        writer = [round_that_wrote("task")] if artifact.origin in FROM_AGENT else []
        exact_task = Coalesce("link__task", *writer, Value(""), output_field=models.CharField())
        task_id = Artifact.objects.filter(pk=artifact.pk).values_list(exact_task, flat=True).first()
        if (series := series_of(artifact, task_id or "")) is None:
            return self.filter(pk=artifact.pk)
        # Chosen apart: given the chat or the origin as well, SQLite would walk every file that has it.
        namesakes = Artifact.objects.filter(agent=series.agent_id, display_name=series.name)
        alike = Q(chat=series.chat, origin__in=series.origins)
        versions = namesakes.alias(task_id=exact_task).filter(unindexed(alike), task_id=series.task_id)
        return self.filter(pk__in=versions.values("pk")).newest_first()

    def inferable(self) -> Self:
        """What an agent handed over without naming a task."""
        return self.filter(origin__in=FROM_AGENT, link=None)

    def of_task(self, task_id: str) -> Self:
        """The files of a task, by exact and inferred links alike."""
        linked = TaskLink.objects.filter(task=task_id).values("pk")
        return self.filter(
            pk__in=linked.union(Artifact.objects.in_windows_of(task_id).values("pk"), all=True)
        )

    def in_windows_of(self, task_id: str) -> Self:
        """The inferable files from the task's rounds, but for those that another task's ledger names."""
        rounds = Round.objects.filter(task=task_id)
        if not (known := list(rounds)):
            return self.none()
        span = Q(agent=known[0].agent_id, produced_at__gte=min(round.claimed_at for round in known))
        if known[-1].reviewed_at is not None:
            span &= Q(produced_at__lte=known[-1].reviewed_at)
        return (
            self.inferable()
            .filter(span, Exists(rounds.filter(window_holds(OuterRef("produced_at")))))
            .alias(writer=Coalesce(round_that_wrote(), known[0].pk, output_field=models.BigIntegerField()))
            .filter(writer__in=[round.pk for round in known])
        )

    def unread(self) -> Self:
        """The files whose text the search has yet to get."""
        return self.filter(read_attempts_left__gt=0)

    def any_unread_for(self, user: Viewer) -> bool:
        """Looks through the unread files, which are few, rather than through the user's."""
        agents = Agent.objects.visible_to(user)
        return (
            self.unread().filter(Exists(agents.filter(pk=OuterRef("agent")))).exists()
            or Scan.objects.pending().filter(Exists(agents.filter(pk=OuterRef("artifact__agent")))).exists()
        )


class Artifact(Leased):
    agent = models.ForeignKey(
        Agent, models.PROTECT, verbose_name=_("agent"), related_name="artifacts", db_index=False
    )
    name = models.CharField(_("archive name"), max_length=255)
    display_name = models.CharField(_("name"), max_length=255)
    extension = models.CharField(_("type"), max_length=MAX_EXTENSION_CHARS, blank=True)
    size = models.BigIntegerField(_("size"))
    mtime = models.BigIntegerField(help_text="Of the archived copy, in epoch milliseconds.")
    sha256 = models.CharField("SHA-256", max_length=64, blank=True)
    origin = models.CharField(_("origin"), max_length=16, choices=Origin, default=Origin.UNKNOWN)
    produced_at = models.DateTimeField(_("time"), default=timezone.now)
    source_path = models.TextField(_("written at"), blank=True)
    channel = models.CharField(_("channel"), max_length=64, blank=True)
    chat = models.CharField(
        max_length=MAX_KEY_CHARS,
        blank=True,
        help_text="The key of the chat that it came from or was made for.",
    )
    sender = models.CharField(_("sender"), max_length=255, blank=True)
    predates_ledger = models.BooleanField(
        default=False,
        help_text="Archived by something else, so that no delivery here says what became of it.",
    )
    pruned_at = models.DateTimeField(_("pruned"), null=True, help_text="The copy went; its provenance stays.")
    folded_name = FoldedNameField(editable=False)
    read_attempts_left = models.PositiveSmallIntegerField(default=READ_ATTEMPTS, editable=False)

    objects = ArtifactQuerySet.as_manager()

    class Meta:
        verbose_name = _("file")
        verbose_name_plural = _("files")
        constraints = [models.UniqueConstraint(fields=["agent", "name"], name="one_row_per_archived_file")]
        indexes = [
            models.Index(fields=["produced_at", "id"]),
            models.Index(fields=["agent", "produced_at", "id"]),
            models.Index(fields=["origin", "produced_at", "id"]),
            models.Index(fields=["agent", "origin", "produced_at", "id"]),
            models.Index(fields=["agent", "size"]),
            models.Index(fields=["agent", "display_name"]),
            models.Index(fields=["chat"]),
            models.Index(fields=["produced_at", "id"], condition=Q(read_attempts_left__gt=0), name="unread"),
        ]
        default_permissions = ["view"]
        permissions = [
            ("upload_artifact", "Can upload files"),
            ("send_artifact", "Can send files to chats"),
            ("erase_artifact", "Can erase files"),
        ]

    def __str__(self) -> str:
        return self.display_name

    @property
    def format(self) -> Format:
        return format_of(self.display_name)

    @property
    def path(self) -> Path:
        """For showing. To read the file use `open`, since the agent can write to its archive."""
        return Agent(pk=self.agent_id).archive_directory / self.name

    def open(self) -> FencedFile:
        """The archived copy as it is now, through no link, or a `Refusal`."""
        return open_below(Agent(pk=self.agent_id).directory, (ARCHIVE_FOLDER, self.name))

    def open_unchanged(self) -> FencedFile:
        """As `open`, but only if it still holds the recorded bytes. For whatever leaves the building."""
        file = self.open()
        if self.sha256 and sha256_of(file) != self.sha256:
            file.stream.close()
            raise Refusal(Cause.CHANGED)
        return file


@cache
def round_that_wrote(field: str = "task__rounds") -> Coalesce:
    """For an Artifact: the round that was open at its time, of a task whose ledger wrote it. Or that `task`."""
    # What a review kept was handed to nobody.
    handed_over = Q(origin__in=FROM_AGENT) & ~Q(origin=Origin.SWEPT, channel="")
    return matching_write(Artifact.objects.filter(unindexed(handed_over)), field)


def extension_of(name: str) -> str:
    """As the column `extension` holds it."""
    return format_of(name).extension[:MAX_EXTENSION_CHARS]


def sha256_of(file: FencedFile) -> str:
    return sha256_of_stream(file.stream)


def sha256_of_stream(stream: BinaryIO) -> str:
    """Leaves it at its start."""
    digest = hashlib.file_digest(stream, "sha256").hexdigest()  # type: ignore[arg-type]
    stream.seek(0)
    return digest


def digest_of(agent_id: str, name: str) -> str:
    """Knows a name again without holding it."""
    return hashlib.sha256(f"{agent_id}/{name}".encode()).hexdigest()


class TombstoneQuerySet(OwnedQuerySet["Tombstone"]):
    def bars(self, agent_id: str, sha256: str) -> bool:
        """Whether these bytes were erased, so that only a marker or a person may bring them in again."""
        return self.filter(agent__in=[agent_id, SHARED], sha256=sha256).exists()


class Tombstone(models.Model):
    """All that stays of an erased file: digests, enough to know it again and not to name it."""

    agent = models.ForeignKey(Agent, models.PROTECT, verbose_name=_("agent"), related_name="tombstones")
    sha256 = models.CharField("SHA-256", max_length=64, db_index=True)
    copy_digest = models.CharField(max_length=64, db_index=True, help_text="Of its archive name.")
    name_digest = models.CharField(max_length=64, blank=True, help_text="Of a real name that went with it.")
    chat = models.CharField(max_length=MAX_KEY_CHARS, blank=True, help_text="As the file had it.")
    erased_by = models.CharField(_("erased by"), max_length=255)
    erased_at = models.DateTimeField(_("erased at"), default=timezone.now)
    artifact = models.OneToOneField(
        Artifact, models.SET_NULL, null=True, editable=False, help_text="Until its row is gone."
    )
    with_working_copy = models.BooleanField(default=False, editable=False)
    finished = models.BooleanField(default=False, editable=False, help_text="The database is scrubbed, too.")

    objects = TombstoneQuerySet.as_manager()

    class Meta:
        verbose_name = _("erased file")
        verbose_name_plural = _("erased files")
        default_permissions = ["view"]

    def __str__(self) -> str:
        return self.sha256[:12]
