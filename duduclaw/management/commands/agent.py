"""Sets agents up, and shows an operator how one stands."""

import shlex
from argparse import ArgumentParser, BooleanOptionalAction
from collections.abc import Iterator
from dataclasses import fields
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from django.utils import timezone

from artifacts.models import Agent
from artifacts.store.database import migrate
from artifacts.system.names import showable
from artifacts.system.processes.launcher import Unconfinable
from delivery.models import Profile, Stage, Tools, profile_of
from delivery.runtimes.presets import PRESETS
from delivery.turns.agents import NO_RUNTIME, Invalid, RequestedSettings, configure
from delivery.turns.catalogue import catalogue
from delivery.turns.confinement import how_turns_are_confined
from delivery.turns.health import troubles_of

_DEFAULT_LANGUAGE = "default"


class Command(BaseCommand):
    help = "Create, change and show agents."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        _add_options(actions.add_parser("add", help="create an agent and its directory, or change one"))
        actions.add_parser("list", help="list the agents")
        actions.add_parser("show", help="show an agent's settings, skills and last failure").add_argument(
            "id"
        )

    def handle(self, *args: Any, action: str, **options: Any) -> None:
        migrate()
        lines = _add(options) if action == "add" else _list() if action == "list" else _show(options["id"])
        for line in lines:
            self.stdout.write(line)


def _add_options(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID")
    runs = parser.add_argument_group("what answers its chats").add_argument
    runs("--runtime", choices=[*PRESETS, NO_RUNTIME], help="an agent CLI")
    runs("--command", metavar="CMD", help="any other command; with --runtime, what starts that CLI")
    runs("--url", help="post each turn there, signed; it answers through /api/replies")
    runs("--new-secret", action="store_true", help="replace the secret that signs what is posted")
    runs("--new-conversations", action="store_true", help="have the CLI resume no chat's earlier turns")
    runs("--env", dest="variables", action="append", metavar="NAME", help="a further variable to inherit")
    _add_confinement_options(parser)
    shell = parser.add_mutually_exclusive_group().add_argument
    shell("--shell", action="store_true", default=None, help="teach it the duduclaw-office command (default)")
    shell(
        "--no-shell",
        dest="tools",
        nargs="?",
        const="",
        choices=["", Tools.MCP.value, Tools.REST.value],
        metavar="mcp|rest",
        help="teach it the MCP tools or the REST routes; by default REST if it has a URL",
    )
    languages = [*dict(settings.LANGUAGES), _DEFAULT_LANGUAGE]
    parser.add_argument("--language", type=str.lower, choices=languages, help="of the notes to its chats")
    access = parser.add_argument_group("who may act for it").add_argument
    many: dict[str, Any] = {"action": "append", "default": []}
    access("--member", dest="members", metavar="USER", help="add a member", **many)
    access("--remove-member", dest="former_members", metavar="USER", help="remove a member", **many)
    access("--issue-key", dest="key_label", nargs="?", const="", metavar="LABEL", help="print a new API key")
    access("--revoke-key", dest="revoked_keys", metavar="KEY", help="by its beginning or its label", **many)


def _add_confinement_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group(
        "what its turns may use", "A list of paths replaces the last; '' empties it."
    )
    paths: dict[str, Any] = {"action": "append", "metavar": "PATH"}
    group.add_argument("--read", dest="read_paths", help="a further file or folder to read", **paths)
    group.add_argument("--write", dest="write_paths", help="a further one to read and write", **paths)
    group.add_argument(
        "--shared-workspace",
        action=BooleanOptionalAction,
        help="one workspace and one fence for all its chats",
    )
    either = group.add_mutually_exclusive_group().add_argument
    either("--unconfined", action="store_true", default=None, help="you confine its command some other way")
    either(
        "--confined", dest="unconfined", action="store_false", default=None, help="the service does (default)"
    )


def _add(options: dict[str, Any]) -> Iterator[str]:
    if options["tools"] is not None:
        options["shell"] = False
    if options["language"] == _DEFAULT_LANGUAGE:
        options["language"] = ""
    try:
        done = configure(
            options["id"],
            RequestedSettings(**{field.name: options[field.name] for field in fields(RequestedSettings)}),
        )
    except Invalid as invalid:
        raise CommandError(str(invalid)) from invalid
    yield f"{'Created' if done.created else 'Updated'} agent {done.profile.agent_id}."
    yield from _settings(done.profile)
    if done.signing_secret:
        yield f"Signing secret, shown only now: {done.signing_secret}"
    if done.api_key:
        yield f"API key, shown only now: {done.api_key}"


def _list() -> Iterator[str]:
    for agent in Agent.objects.real():
        yield f"{agent.pk:24} {_runtime(profile_of(agent))}"


def _show(agent_id: str) -> Iterator[str]:
    agent = Agent.objects.real().filter(pk=showable(agent_id)).first()
    if agent is None:
        raise CommandError(f"There is no agent {agent_id}.")
    yield from _settings(profile_of(agent))
    yield f"  Turns:     {agent.turns.unfinished().count()} waiting or running"
    if failed := agent.turns.filter(stage=Stage.FAILED).order_by("-received_at").first():
        yield f"The last turn that failed came at {timezone.localtime(failed.received_at):%Y-%m-%d %H:%M %Z}:"
        yield from (f"  {showable(line)}" for line in failed.trouble.splitlines())


def _settings(profile: Profile) -> Iterator[str]:
    agent = profile.agent
    skills = catalogue(agent.directory, agent.fence)
    keys = (f"{key.hint}… {key.label}".strip() for key in agent.api_keys.filter(revoked_at=None))
    rows = {
        "Directory": str(agent.directory),
        "Runtime": _runtime(profile),
        "Tools": profile.tools,
        "Variables": ", ".join(profile.variables),
        "Workspace": "one for all its chats" if profile.shared_workspace else "one for each chat",
        "Confined": _confined(profile),
        "Reads": ", ".join(profile.read_paths),
        "Writes": ", ".join(profile.write_paths),
        "Language": profile.language or f"{settings.DUDUCLAW_LANGUAGE} (the service's)",
        "Members": ", ".join(agent.members.order_by("username").values_list("username", flat=True)),
        "API keys": ", ".join(keys),
        "Skills": ", ".join(skill.name for skill in skills.skills),
    }
    yield from (f"  {label + ':':10} {value or 'none'}" for label, value in rows.items())
    yield from (f"Skill left out: {problem}" for problem in skills.problems)
    yield from (f"Warning: {showable(each)}" for each in troubles_of(profile))


def _confined(profile: Profile) -> str:
    if profile.url:
        return "no, it runs elsewhere"
    if profile.unconfined:
        return "no (--unconfined)"
    try:
        return f"by {how_turns_are_confined()}"
    except Unconfinable as error:
        return f"not possible here: {error}"


def _runtime(profile: Profile) -> str:
    parts = (profile.url, profile.preset, shlex.join(profile.command))
    return ", started by ".join(filter(None, parts)) or NO_RUNTIME
