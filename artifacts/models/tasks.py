"""Tasks, their claim-to-review rounds, the ledger of what they wrote, and the files that name them."""

import posixpath
from datetime import datetime
from typing import Any, Self

from django.core.validators import RegexValidator
from django.db import models
from django.db.models import OuterRef, Q, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from artifacts.models.agents import Agent, OwnedQuerySet
from artifacts.system.names import real_name
from artifacts.system.places import AGENTS_FOLDER

MAX_TASK_ID_CHARS = 128
MAX_ROUND = 1_000_000
validate_task_id = RegexValidator(r"^(?!\.+\Z)[^/\x00-\x1f]+\Z", _("A task id holds no slash."))


class TaskQuerySet(OwnedQuerySet["Task"]):
    def search(self, query: str) -> Self:
        return self.filter(Q(pk__icontains=query) | Q(title__icontains=query))


class Task(models.Model):
    id = models.CharField(
        _("id"), primary_key=True, max_length=MAX_TASK_ID_CHARS, validators=[validate_task_id]
    )
    title = models.TextField(_("title"), blank=True)
    agent = models.ForeignKey(Agent, models.PROTECT, verbose_name=_("agent"), related_name="tasks")
    created_at = models.DateTimeField(_("created"), default=timezone.now)

    objects = TaskQuerySet.as_manager()

    class Meta:
        verbose_name = _("task")
        verbose_name_plural = _("tasks")
        indexes = [models.Index(fields=["-created_at", "-id"])]

    def __str__(self) -> str:
        return self.title or self.id

    @property
    def last_round(self) -> "Round | None":
        """Costs no query once `rounds` are prefetched."""
        return max(self.rounds.all(), key=lambda round: round.number, default=None)

    def open_round(self) -> int | None:
        """The number of the round that is claimed and not yet reviewed."""
        last = self.last_round
        return last.number if last and last.reviewed_at is None else None


def window_holds(moment: datetime | OuterRef, path: str = "") -> Q:
    """A condition on the round that `path` leads to."""
    ends_later = Q(**{f"{path}reviewed_at__gte": moment}) | Q(**{f"{path}reviewed_at": None})
    return Q(**{f"{path}claimed_at__lte": moment}) & ends_later


class Round(models.Model):
    task = models.ForeignKey(Task, models.CASCADE, related_name="rounds", db_index=False)
    # The task's, repeated here so that one index finds the window around a file.
    agent = models.ForeignKey(Agent, models.PROTECT, related_name="rounds", db_index=False)
    number = models.PositiveIntegerField(_("round"))
    claimed_at = models.DateTimeField(_("claimed"), default=timezone.now)
    reviewed_at = models.DateTimeField(_("reviewed"), null=True)
    imported = models.BooleanField(default=False, help_text="One window for all the rounds up to `number`.")
    archiving_due = models.BooleanField(default=False, help_text="Reviewed; its files are yet to be kept.")

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["task", "number"], name="one_round_per_number")]
        indexes = [models.Index(fields=["agent", "reviewed_at", "claimed_at"])]

    def __str__(self) -> str:
        return f"{self.task_id} #{self.number}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.agent_id = self.task.agent_id
        super().save(*args, **kwargs)


class Op(models.TextChoices):
    WRITE = "write"
    EDIT = "edit"
    DELETE = "delete"
    SHELL = "shell"


class ChangeQuerySet(models.QuerySet["Change"]):
    def writes(self) -> Self:
        return self.filter(success=True, op__in=(Op.WRITE, Op.EDIT))


class BasenameField(models.CharField[str, str]):
    """The real name of the file at `path`. Filled by every insert, bulk ones included."""

    def pre_save(self, model_instance: Any, add: bool) -> str:
        model_instance.name = "" if model_instance.op == Op.SHELL else basename(model_instance.path)
        return str(model_instance.name)


def basename(path: str) -> str:
    return real_name(posixpath.normpath(path))


class PlaceField(models.TextField[str, str]):
    """`place_of` the file at `path`. Filled by every insert, bulk ones included."""

    def pre_save(self, model_instance: Any, add: bool) -> str:
        change = model_instance
        change.place = "" if change.op == Op.SHELL else place_of(change.agent_id, change.path)
        return str(change.place)


def place_of(agent_id: str, path: str) -> str:
    """Where `path` lies below the agent's directory, wherever the home was then. Empty if it lies elsewhere."""
    path = posixpath.normpath(path)
    if path.startswith(("/", "~/", "../")):
        return path.partition(f"/{AGENTS_FOLDER}/{agent_id}/")[2]
    return path


class Change(models.Model):
    task = models.ForeignKey(Task, models.CASCADE, related_name="changes")
    agent = models.ForeignKey(Agent, models.PROTECT, related_name="changes", db_index=False)
    timestamp = models.DateTimeField(default=timezone.now)
    path = models.TextField(help_text="For `shell`, the command line.")
    name = BasenameField(max_length=255, editable=False)
    place = PlaceField(blank=True, editable=False)
    op = models.CharField(max_length=8, choices=Op)
    success = models.BooleanField(default=True)
    round = models.PositiveIntegerField(null=True)
    fingerprint = models.BigIntegerField(
        null=True, unique=True, help_text="Of the line it was imported from."
    )
    refusal = models.JSONField(null=True, help_text="Why review could not archive the file: cause, detail.")

    objects = ChangeQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["agent", "name", "timestamp"])]

    def __str__(self) -> str:
        return f"{self.op} {self.path}"


class TaskLink(models.Model):
    """An exact link: the task was named where the file was written. Inferred links are never stored."""

    artifact = models.OneToOneField(
        "artifacts.Artifact", models.CASCADE, primary_key=True, related_name="link"
    )
    task = models.ForeignKey(Task, models.PROTECT, related_name="links")
    round = models.PositiveIntegerField(null=True)

    def __str__(self) -> str:
        return f"{self.artifact_id} → {self.task_id}"


def round_around() -> Coalesce:
    """For an Artifact: of its agent's rounds that were open at its time, the one that fits most closely."""
    moment = OuterRef("produced_at")
    begun = Round.objects.filter(agent=OuterRef("agent"), claimed_at__lte=moment)
    closed = begun.filter(reviewed_at__gte=moment).order_by("reviewed_at")
    still_open = begun.filter(reviewed_at=None).order_by("-claimed_at")
    return Coalesce(*(Subquery(rounds.values("pk")[:1]) for rounds in (closed, still_open)))
