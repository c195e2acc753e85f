"""Tasks, their claim-to-review rounds, the ledger of what they wrote, and the files that name them."""

from django.core.validators import RegexValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from artifacts.models.agents import Agent, OwnedQuerySet
from artifacts.models.files import Artifact

validate_task_id = RegexValidator(r"^(?!\.+\Z)[^/\x00-\x1f]+\Z", _("A task id holds no slash."))


class TaskQuerySet(OwnedQuerySet["Task"]):
    pass


class Task(models.Model):
    id = models.CharField(_("id"), primary_key=True, max_length=128, validators=[validate_task_id])
    title = models.TextField(_("title"), blank=True)
    agent = models.ForeignKey(Agent, models.PROTECT, verbose_name=_("agent"), related_name="tasks")
    created_at = models.DateTimeField(_("created"), default=timezone.now)

    objects = TaskQuerySet.as_manager()

    class Meta:
        verbose_name = _("task")
        verbose_name_plural = _("tasks")

    def __str__(self) -> str:
        return self.title or self.id

    def open_round(self) -> int | None:
        """The number of the round that is claimed and not yet reviewed."""
        return self.rounds.filter(reviewed_at=None).order_by("number").values_list("number", flat=True).last()


class Round(models.Model):
    task = models.ForeignKey(Task, models.CASCADE, related_name="rounds")
    number = models.PositiveIntegerField(_("round"))
    claimed_at = models.DateTimeField(_("claimed"), default=timezone.now)
    reviewed_at = models.DateTimeField(_("reviewed"), null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["task", "number"], name="one_round_per_number")]

    def __str__(self) -> str:
        return f"{self.task_id} #{self.number}"


class Change(models.Model):
    task = models.ForeignKey(Task, models.CASCADE, related_name="changes")
    agent = models.ForeignKey(Agent, models.PROTECT, related_name="changes")
    timestamp = models.DateTimeField(default=timezone.now)
    path = models.TextField()
    op = models.CharField(max_length=8)
    success = models.BooleanField(default=True)
    round = models.PositiveIntegerField(null=True)

    def __str__(self) -> str:
        return f"{self.op} {self.path}"


class TaskLink(models.Model):
    """An exact link: the task was named where the file was written. Inferred links are never stored."""

    artifact = models.OneToOneField(Artifact, models.CASCADE, primary_key=True, related_name="link")
    task = models.ForeignKey(Task, models.PROTECT, related_name="links")
    round = models.PositiveIntegerField(null=True)

    def __str__(self) -> str:
        return f"{self.artifact_id} → {self.task_id}"
