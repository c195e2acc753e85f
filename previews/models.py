"""Conversions that are yet to be done or have failed, and how long the finished ones took.

A success leaves no row, since only the cache can say what it still holds.
"""

from datetime import timedelta
from typing import Self

from django.db import models
from django.utils import timezone

from artifacts.documents.errors import DocumentError, Problem
from artifacts.models import Artifact
from artifacts.models.leases import Leased, unleased
from previews.errors import PROBLEMS_OF_THE_SERVER

FAILURE_REMEMBERED = timedelta(minutes=10)


class Priority(models.IntegerChoices):
    BACKGROUND = 0
    CLICK = 1


class ConversionQuerySet(models.QuerySet["Conversion"]):
    def pending(self) -> Self:
        """Waiting for a worker, or in the hands of one."""
        return self.filter(state=Conversion.State.PENDING)

    def waiting(self) -> Self:
        return self.pending().filter(unleased())


class Conversion(Leased):
    class State(models.TextChoices):
        PENDING = "pending"
        FAILED = "failed"

    artifact = models.OneToOneField(Artifact, models.CASCADE, related_name="conversion")
    state = models.CharField(max_length=16, choices=State, default=State.PENDING)
    priority = models.PositiveSmallIntegerField(choices=Priority, default=Priority.BACKGROUND)
    requested_at = models.DateTimeField(default=timezone.now)
    attempts = models.PositiveSmallIntegerField(default=0, help_text="Begun, and never ended.")
    problem = models.CharField(max_length=32, blank=True)
    message = models.TextField(blank=True)
    failed_at = models.DateTimeField(null=True)
    failed_stamp = models.CharField(
        max_length=32, blank=True, help_text="The version of the file that failed."
    )

    objects = ConversionQuerySet.as_manager()

    class Meta:
        default_permissions = ()
        indexes = [models.Index(fields=["state", "-priority", "requested_at"])]

    def __str__(self) -> str:
        return f"Conversion of file {self.artifact_id}"

    def failure_of(self, stamp: str) -> DocumentError | None:
        """How the last attempt failed, if it was made on this version of the file."""
        if self.state == self.State.FAILED and self.failed_stamp == stamp:
            return DocumentError(Problem(self.problem), self.message)
        return None

    @property
    def worth_retrying(self) -> bool:
        expired = self.failed_at is None or self.failed_at + FAILURE_REMEMBERED < timezone.now()
        return expired or self.problem in PROBLEMS_OF_THE_SERVER


class Timing(models.Model):
    """One bucket of the histogram of conversion times. It is a row, so that all workers share it."""

    outcome = models.CharField(max_length=32)
    bucket = models.PositiveSmallIntegerField()
    count = models.BigIntegerField(default=0)
    seconds = models.FloatField(default=0)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["outcome", "bucket"], name="one_row_per_bucket")]

    def __str__(self) -> str:
        return f"{self.outcome} {self.bucket}"
