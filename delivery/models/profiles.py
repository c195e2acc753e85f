"""An agent's own settings. What is run is not editable here: only `duduclaw agent` sets it."""

from django.conf import settings
from django.db import models
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from artifacts.models import Agent


def _languages() -> list[tuple[str, str]]:
    return list(settings.LANGUAGES)


class Tools(models.TextChoices):
    """How the agent reaches the skills, and so what its prompt teaches."""

    SHELL = "shell"
    MCP = "mcp"
    REST = "rest"


class Profile(models.Model):
    agent = models.OneToOneField(Agent, models.CASCADE, primary_key=True, related_name="profile")
    language = models.CharField(
        _("language of notes"),
        max_length=16,
        choices=_languages,
        blank=True,
        help_text=_("Empty: the language that the service is set to."),
    )
    preset = models.CharField(max_length=16, blank=True, editable=False)
    command = models.JSONField(default=list, editable=False, help_text="With a preset, what starts its CLI.")
    variables = models.JSONField(default=list, editable=False, help_text="Further names that it inherits.")
    url = models.TextField(blank=True, editable=False)
    secret = models.CharField(max_length=64, blank=True, editable=False, help_text="Signs what is posted.")
    tools = models.CharField(max_length=8, choices=Tools, default=Tools.SHELL, editable=False)
    read_paths = models.JSONField(default=list, editable=False, help_text="Further folders that it may read.")
    write_paths = models.JSONField(default=list, editable=False, help_text="And that it may write to.")
    shared_workspace = models.BooleanField(default=False, editable=False)
    unconfined = models.BooleanField(default=False, editable=False)

    class Meta:
        verbose_name = _("settings")
        verbose_name_plural = _("settings")

    def __str__(self) -> str:
        return self.agent_id

    @property
    def runtime_label(self) -> str:
        """What answers its chats, without the command or address, which may hold a secret."""
        if self.url:
            return "URL"
        return self.preset or (gettext("A command") if self.command else gettext("None"))


def profile_of(agent: Agent) -> Profile:
    return Profile.objects.filter(agent=agent).first() or Profile(agent=agent)


def language_of(agent_id: str) -> str:
    """The language in which the gateway writes to this agent's chats."""
    own = Profile.objects.filter(agent_id=agent_id).values_list("language", flat=True).first()
    return own or settings.DUDUCLAW_LANGUAGE
