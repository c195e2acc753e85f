"""A document that was made in an agent's own directory by a caller who named no turn."""

from django.db import models

from artifacts.models import Agent
from artifacts.system.places import MAX_KEY_CHARS


class Document(models.Model):
    """It is none of the agent's own files: it belongs to the first chat that it is sent to."""

    agent = models.ForeignKey(Agent, models.CASCADE, related_name="documents", db_index=False)
    path = models.TextField(help_text="Relative to the agent's directory.")
    sha256 = models.CharField(max_length=64, help_text="Other bytes at that path are another file.")
    chat = models.CharField(max_length=MAX_KEY_CHARS, blank=True, help_text="Empty until it is delivered.")

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["agent", "path"], name="one_document_per_path")]

    def __str__(self) -> str:
        return self.path
