"""Agents, and the one rule of who may see and act for them."""

import hashlib
import secrets
from pathlib import Path
from typing import Self, TypeVar

from django.conf import settings
from django.contrib.auth.models import AbstractBaseUser, AnonymousUser
from django.core.validators import RegexValidator
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from artifacts.system.fence import Fence
from artifacts.system.places import AGENTS_FOLDER, ARCHIVE_FOLDER

SHARED = "_shared"
"""The id of the row that owns the shared archive. It is no agent: nobody replies as it."""
ID_PATTERN = r"[A-Za-z0-9_-]{1,64}"
validate_id = RegexValidator(rf"^{ID_PATTERN}\Z", _("Use 1 to 64 letters, digits, hyphens or underscores."))

Viewer = AbstractBaseUser | AnonymousUser
Row = TypeVar("Row", bound=models.Model)


class KeyHolder(AnonymousUser):
    """Whoever presents an API key: a member of that one agent, and nothing more."""

    is_active = True  # type: ignore[assignment]

    def __init__(self, agent_id: str) -> None:
        self.agent_id = agent_id

    def __str__(self) -> str:
        return f"API key of {self.agent_id}"

    @property
    def is_authenticated(self) -> bool:  # type: ignore[override]
        return True


class AgentQuerySet(models.QuerySet["Agent"]):
    def real(self) -> Self:
        return self.exclude(pk=SHARED)

    def visible_to(self, user: Viewer) -> Self:
        """The agents that `user` is a member of, and for staff the shared archive too."""
        if isinstance(user, KeyHolder):
            return self.filter(pk=user.agent_id)
        if not user.is_authenticated or not user.is_active:
            return self.none()
        if getattr(user, "is_superuser", False):
            return self.all()
        memberships = Agent.members.through.objects.filter(user_id=user.pk).exclude(agent_id=SHARED)
        own = Q(pk__in=memberships.values("agent_id"))
        return self.filter(own | Q(pk=SHARED) if getattr(user, "is_staff", False) else own)


class OwnedQuerySet(models.QuerySet[Row]):
    """Rows that belong to an agent, through the field `owner`."""

    owner = "agent"

    def visible_to(self, user: Viewer) -> Self:
        if getattr(user, "is_superuser", False) and user.is_active:
            return self.all()
        return self.filter(**{f"{self.owner}__in": Agent.objects.visible_to(user)})


class Agent(models.Model):
    id = models.CharField(_("id"), primary_key=True, max_length=64, validators=[validate_id])
    members = models.ManyToManyField(
        settings.AUTH_USER_MODEL, verbose_name=_("members"), related_name="agents", blank=True
    )
    created_at = models.DateTimeField(_("created"), default=timezone.now, editable=False)

    objects = AgentQuerySet.as_manager()

    class Meta:
        ordering = ["id"]
        verbose_name = _("agent")
        verbose_name_plural = _("agents")

    def __str__(self) -> str:
        return self.id

    @property
    def is_shared(self) -> bool:
        return self.id == SHARED

    @property
    def directory(self) -> Path:
        """The folder that holds `attachments/`: the working directory, or the home for the shared archive."""
        home: Path = settings.DUDUCLAW_HOME
        return home if self.is_shared else home / AGENTS_FOLDER / self.id

    @property
    def archive_directory(self) -> Path:
        return self.directory / ARCHIVE_FOLDER

    @property
    def fence_roots(self) -> list[Path]:
        shared: Path = settings.DUDUCLAW_HOME / ARCHIVE_FOLDER
        own = [] if self.is_shared else [self.directory]
        # Were the shared archive replaced by a link, its target would become a root.
        return own if shared.is_symlink() else [*own, shared]

    @property
    def fence(self) -> Fence:
        """Around all that the agent holds, of every chat. What may go to one of them is narrower."""
        return Fence(*self.fence_roots)

    def make_directory(self) -> None:
        self.directory.mkdir(parents=True, exist_ok=True)


class ApiKeyManager(models.Manager["ApiKey"]):
    def issue(self, agent: Agent, label: str) -> tuple["ApiKey", str]:
        """A new key and its secret, which is not kept."""
        secret = ApiKey.PREFIX + secrets.token_urlsafe(32)
        return self.create(agent=agent, label=label, hint=secret[:10], digest=_digest(secret)), secret

    def holder(self, secret: str) -> KeyHolder | None:
        key = self.filter(digest=_digest(secret), revoked_at=None).first()
        return KeyHolder(key.agent_id) if key else None


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


class ApiKey(models.Model):
    PREFIX = "ddc_"

    agent = models.ForeignKey(Agent, models.CASCADE, verbose_name=_("agent"), related_name="api_keys")
    label = models.CharField(_("label"), max_length=100, blank=True)
    hint = models.CharField(_("begins with"), max_length=10, editable=False)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(_("created"), default=timezone.now, editable=False)
    revoked_at = models.DateTimeField(_("revoked"), null=True, editable=False)

    objects = ApiKeyManager()

    class Meta:
        verbose_name = _("API key")
        verbose_name_plural = _("API keys")

    def __str__(self) -> str:
        return self.label or f"{self.hint}…"
