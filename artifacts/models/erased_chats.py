"""All that stays of an erased chat: who erased it and when, and its key, which is a digest."""

from typing import Self

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from artifacts.models.agents import Agent, OwnedQuerySet
from artifacts.system.places import MAX_KEY_CHARS


class ChatTombstoneQuerySet(OwnedQuerySet["ChatTombstone"]):
    def unsettled(self) -> Self:
        return self.filter(Q(finished=False) | Q(watched_until__isnull=False)).order_by("erased_at")


class ChatTombstone(models.Model):
    """Committed before anything goes, and says what is left to do."""

    agent = models.ForeignKey(Agent, models.PROTECT, verbose_name=_("agent"), related_name="chat_tombstones")
    chat = models.CharField(max_length=MAX_KEY_CHARS, help_text="Its key, which a new start has again.")
    erased_by = models.CharField(_("erased by"), max_length=255)
    erased_at = models.DateTimeField(_("erased at"), default=timezone.now)
    rows_gone = models.BooleanField(default=False, editable=False)
    files_gone = models.BooleanField(default=False, editable=False)
    clues = models.JSONField(default=dict, editable=False, help_text="To its files outside its workspace.")
    watched_until = models.DateTimeField(
        null=True, editable=False, help_text="Until then, work that was under way may still leave something."
    )
    finished = models.BooleanField(default=False, editable=False, help_text="The database is scrubbed, too.")

    objects = ChatTombstoneQuerySet.as_manager()

    class Meta:
        verbose_name = _("erased chat")
        verbose_name_plural = _("erased chats")
        default_permissions = ["view"]
        constraints = [models.UniqueConstraint(fields=["chat", "erased_at"], name="one_row_per_chat_erasure")]

    def __str__(self) -> str:
        return f"#{self.pk}"
