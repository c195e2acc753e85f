"""Creates or changes an agent, for the command line: the only place where what it runs can be set."""

import os
import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import httpx
from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from artifacts.models import SHARED, Agent, ApiKey
from artifacts.models.agents import ID_PATTERN
from artifacts.store.journal import is_storable
from delivery.models import Profile, Tools, profile_of
from delivery.runtimes import remote
from delivery.turns.confinement import Bounds

NO_RUNTIME = "none"
_SHELL_OPERATORS = {"|", "||", "&", "&&", ";", "<", ">", ">>", "2>", "2>&1"}
_VARIABLE = r"[A-Za-z_][A-Za-z0-9_]*"


class Invalid(Exception):
    """Nothing was changed."""


@dataclass(frozen=True)
class RequestedSettings:
    """None, or nothing, leaves a setting as it is. A runtime, command or URL replaces all three."""

    runtime: str | None = None
    command: str | None = None
    url: str | None = None
    new_secret: bool = False
    variables: Sequence[str] | None = None
    read_paths: Sequence[str] | None = None
    write_paths: Sequence[str] | None = None
    shared_workspace: bool | None = None
    unconfined: bool | None = None
    shell: bool | None = None
    tools: str | None = None
    language: str | None = None
    members: Sequence[str] = ()
    former_members: Sequence[str] = ()
    key_label: str | None = None
    revoked_keys: Sequence[str] = ()
    new_conversations: bool = False


@dataclass(frozen=True)
class Configured:
    """The two secrets are set only if they were made just now."""

    profile: Profile
    created: bool
    signing_secret: str | None
    api_key: str | None


@transaction.atomic
def configure(agent_id: str, requested: RequestedSettings) -> Configured:
    if not re.fullmatch(ID_PATTERN, agent_id) or agent_id == SHARED:
        raise Invalid(f"An agent's id is 1 to 64 letters, digits, hyphens or underscores, and not {SHARED}.")
    agent, created = Agent.objects.get_or_create(pk=agent_id)
    profile = profile_of(agent)
    known_secret = profile.secret
    _set_runtime(profile, requested)
    _set_tools(profile, requested)
    _set_confinement(profile, requested)
    if requested.variables is not None:
        profile.variables = [_variable(name) for name in requested.variables if name]
    if requested.language is not None:
        profile.language = requested.language
    profile.save()
    agent.members.add(*map(_user, requested.members))
    agent.members.remove(*map(_user, requested.former_members))
    if requested.new_conversations:
        agent.turns.exclude(session="").update(session="")
    for beginning in requested.revoked_keys:
        _revoke(agent, beginning)
    api_key = None if requested.key_label is None else _issue(agent, requested.key_label)
    try:
        agent.make_directory()
    except OSError as error:
        raise Invalid(f"{agent.directory} cannot be created: {error.strerror}.") from error
    return Configured(profile, created, profile.secret if profile.secret != known_secret else None, api_key)


def _set_runtime(profile: Profile, requested: RequestedSettings) -> None:
    if requested.url is not None and (requested.runtime or requested.command is not None):
        raise Invalid("--url cannot go with --runtime or --command: the agent runs either there or here.")
    if (requested.runtime, requested.command, requested.url) != (None, None, None):
        profile.preset = "" if requested.runtime in (None, NO_RUNTIME) else str(requested.runtime)
        profile.command = [] if requested.command is None else _words(requested.command)
        profile.url = "" if requested.url is None else _url(requested.url)
    if requested.new_secret and not profile.url:
        raise Invalid("--new-secret is for an agent with a --url.")
    if requested.new_secret or not profile.url:
        profile.secret = ""
    if profile.url and not profile.secret:
        profile.secret = remote.new_secret()


def _set_tools(profile: Profile, requested: RequestedSettings) -> None:
    if requested.shell is not None:
        profile.tools = (
            Tools.SHELL if requested.shell else requested.tools or (Tools.REST if profile.url else Tools.MCP)
        )
    if profile.preset and profile.tools == Tools.REST:
        raise Invalid(f"{profile.preset} cannot call the REST routes. Give --shell or --no-shell mcp.")


def _set_confinement(profile: Profile, requested: RequestedSettings) -> None:
    if requested.read_paths is not None:
        profile.read_paths = _paths(profile, "--read", requested.read_paths)
    if requested.write_paths is not None:
        profile.write_paths = _paths(profile, "--write", requested.write_paths)
    if requested.shared_workspace is not None:
        profile.shared_workspace = requested.shared_workspace
    if requested.unconfined is not None:
        profile.unconfined = requested.unconfined


def _paths(profile: Profile, option: str, given: Sequence[str]) -> list[str]:
    paths = dict.fromkeys(os.path.abspath(os.path.expanduser(each)) for each in given if each)
    for path in paths:
        if not is_storable(path):
            raise Invalid(f"{option} takes only paths that are valid UTF-8.")
        if not os.path.exists(path):
            raise Invalid(f"{option} {path}: there is no such file or folder.")
        if objection := Bounds(profile).objection(Path(path), write=option == "--write"):
            raise Invalid(f"{option} {path} is refused: {objection}. Name a narrower folder.")
    return list(paths)


def _words(command: str) -> list[str]:
    try:
        words = shlex.split(command)
    except ValueError as error:
        raise Invalid(f"--command cannot be read: {error}.") from error
    if not words:
        raise Invalid(f"--command is empty. To have no runtime, give --runtime {NO_RUNTIME}.")
    if not _SHELL_OPERATORS.isdisjoint(words) or re.match(f"{_VARIABLE}=", words[0]):
        raise Invalid("--command runs with no shell. Put pipes, redirections and variables in a script.")
    return words


def _url(given: str) -> str:
    try:
        url = httpx.URL(given)
    except httpx.InvalidURL as error:
        raise Invalid(f"--url cannot be read: {error}.") from error
    if url.scheme not in ("http", "https") or not url.host or (url.port or 0) >= 2**16:
        raise Invalid("--url must look like https://agent.example.com/turns.")
    return given


def _variable(name: str) -> str:
    if not re.fullmatch(rf"{_VARIABLE}\*?", name):
        raise Invalid("--env takes the name of a variable, without a value: that is read from the service.")
    if name.startswith("DUDUCLAW_"):
        raise Invalid(f"{name} is one of the gateway's own variables, which no agent inherits.")
    return name


def _user(name: str) -> User:
    user = User.objects.filter(username=name).first()
    if user is None:
        raise Invalid(f"There is no user {name}.")
    return user


def _issue(agent: Agent, label: str) -> str:
    limit = ApiKey._meta.get_field("label").max_length
    if limit and len(label) > limit:
        raise Invalid(f"A key's label has at most {limit} characters.")
    return ApiKey.objects.issue(agent, label)[1]


def _revoke(agent: Agent, given: str) -> None:
    keys = [
        key for key in agent.api_keys.all() if given.startswith(key.hint) or (given and given == key.label)
    ]
    if not keys:
        raise Invalid(
            f"{agent} has no key with that beginning or label. `agent show {agent}` lists its keys."
        )
    agent.api_keys.filter(pk__in=[key.pk for key in keys], revoked_at=None).update(revoked_at=timezone.now())
