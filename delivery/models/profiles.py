"""An agent's own settings."""

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from artifacts.models import Agent


def _languages() -> list[tuple[str, str]]:
    return list(settings.LANGUAGES)


class Profile(models.Model):
    agent = models.OneToOneField(Agent, models.CASCADE, primary_key=True, related_name="profile")
    language = models.CharField(
        _("language of notes"),
        max_length=16,
        choices=_languages,
        blank=True,
        help_text=_("Empty: the language that the service is set to."),
    )

    class Meta:
        verbose_name = _("settings")
        verbose_name_plural = _("settings")

    def __str__(self) -> str:
        return self.agent_id


def language_of(agent_id: str) -> str:
    """The language in which the gateway writes to this agent's chats."""
    own = Profile.objects.filter(agent_id=agent_id).values_list("language", flat=True).first()
    return own or settings.DUDUCLAW_LANGUAGE
