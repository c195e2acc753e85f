"""Runs the agent's command for one turn, in its chat's workspace."""

from django.conf import settings

from delivery.models import Profile, Tools, Turn
from delivery.runtimes import process
from delivery.runtimes.presets import PLAIN, PRESETS, Answer, Question
from delivery.turns.briefing import brief
from delivery.workspaces.workspace import workspace_of


def run_locally(turn: Turn, profile: Profile) -> Answer:
    workspace = workspace_of(turn)
    briefing = brief(turn, linked=workspace.own_files())
    sessions = Turn.objects.before(turn).filter(runtime=profile.preset).exclude(session="")
    session = sessions.values_list("session", flat=True).first() or ""
    has_shell = profile.tools == Tools.SHELL
    question = Question(briefing.system_prompt, briefing.prompt, workspace.directory, has_shell, session)
    env = process.environment(profile.variables) | {
        "DUDUCLAW_CONVERSATION": turn.conversation,
        "DUDUCLAW_TURN": str(turn.pk),
    }
    preset = PRESETS[profile.preset] if profile.preset else PLAIN
    return preset.ask(question, profile.command, env, settings.DUDUCLAW_TURN_SECONDS)
