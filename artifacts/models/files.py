"""What is in the archives, and where each file came from."""

import hashlib
from pathlib import Path

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from artifacts.fence import FencedFile, open_below
from artifacts.formats import Format, format_of
from artifacts.models.agents import ARCHIVE_FOLDER, Agent, OwnedQuerySet
from artifacts.refusal import Cause, Refusal


class Origin(models.TextChoices):
    DECLARED = "declared", _("Declared")
    SWEPT = "swept", _("Swept")
    UPLOADED = "uploaded", _("Uploaded")
    PRODUCED = "produced", _("Produced")  # Derived from the change ledger when read; never stored.
    UNKNOWN = "unknown", _("Unknown")


class ArtifactQuerySet(OwnedQuerySet["Artifact"]):
    pass


class Artifact(models.Model):
    agent = models.ForeignKey(Agent, models.PROTECT, verbose_name=_("agent"), related_name="artifacts")
    name = models.CharField(_("archive name"), max_length=255)
    display_name = models.CharField(_("name"), max_length=255)
    extension = models.CharField(_("type"), max_length=16, blank=True)
    size = models.BigIntegerField(_("size"))
    mtime = models.BigIntegerField(help_text="Of the archived copy, in epoch milliseconds.")
    sha256 = models.CharField("SHA-256", max_length=64, blank=True)
    origin = models.CharField(_("origin"), max_length=16, choices=Origin, default=Origin.UNKNOWN)
    produced_at = models.DateTimeField(_("time"), default=timezone.now)
    source_path = models.TextField(_("written at"), blank=True)
    channel = models.CharField(_("channel"), max_length=64, blank=True)
    sender = models.CharField(_("sender"), max_length=255, blank=True)
    predates_ledger = models.BooleanField(
        default=False, help_text="Archived by something else, so that no delivery here says what became of it."
    )

    objects = ArtifactQuerySet.as_manager()

    class Meta:
        verbose_name = _("file")
        verbose_name_plural = _("files")
        constraints = [models.UniqueConstraint(fields=["agent", "name"], name="one_row_per_archived_file")]
        indexes = [
            models.Index(fields=["-produced_at", "-id"]),
            models.Index(fields=["agent", "-produced_at", "-id"]),
            models.Index(fields=["agent", "size"]),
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


def sha256_of(file: FencedFile) -> str:
    digest = hashlib.file_digest(file.stream, "sha256").hexdigest()  # type: ignore[arg-type]
    file.stream.seek(0)
    return digest


class Tombstone(models.Model):
    """All that stays of an erased file: enough to know its bytes again, and nothing that names it."""

    agent = models.ForeignKey(Agent, models.PROTECT, verbose_name=_("agent"), related_name="tombstones")
    sha256 = models.CharField("SHA-256", max_length=64, db_index=True)
    erased_by = models.CharField(_("erased by"), max_length=255)
    erased_at = models.DateTimeField(_("erased at"), default=timezone.now)

    objects = OwnedQuerySet.as_manager()

    class Meta:
        verbose_name = _("erased file")
        verbose_name_plural = _("erased files")
        default_permissions = ["view"]

    def __str__(self) -> str:
        return self.sha256[:12]
