"""Which files each agent CLI takes its settings and its sign-in from. Its history is in none of them."""

import base64
import json
import os
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

Tokens = dict[str, Any]

_TOKEN = re.compile(r"[\w.~+/=-]{1,8192}", re.ASCII)
# Claude Code renews its token five minutes before that expires.
_RENEWS_WITHIN_SECONDS = 15 * 60
_CLAUDE_ACCOUNT = (
    *("oauthAccount", "primaryApiKey", "customApiKeyResponses", "userID", "hasCompletedOnboarding"),
    *("mcpServers", "env", "autoUpdates"),
)
_COMMENT = re.compile(r'("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/', re.DOTALL)
_CODEX_PROJECT = re.compile(rb"^[ \t]*\[projects[.\]].*\n?(?:(?![ \t]*\[).*\n?)*", re.MULTILINE)


@dataclass(frozen=True)
class CliFiles:
    folder: str
    """Its folder in the user's home, and in a project."""
    variable: str
    """Names another place for the user's."""
    settings: tuple[str, ...]
    """The files and folders in the user's that a turn gets."""
    sign_in: str
    system_folder: Path
    renewed: Callable[[Tokens, Tokens, float], Tokens] | None = None
    """The stored sign-in with the new tokens from a turn's copy, and nothing else of it, at a given time."""
    beside_folder: tuple[str, ...] = ()
    """What else a turn gets of the user's home."""
    in_project: tuple[str, ...] = ()
    """Hidden names in the agent's directory, besides `folder`."""
    without_history: Mapping[str, Callable[[bytes], bytes]] = field(default_factory=dict)
    variable_names_home: bool = False

    def users_folder(self) -> Path:
        named = os.environ.get(self.variable)
        if named and not self.variable_names_home:
            return Path(named).absolute()
        return Path(named or Path.home()).absolute() / self.folder


def json_object(content: bytes) -> dict[str, Any]:
    """Empty for anything else. Gemini CLI allows comments."""
    with suppress(ValueError, RecursionError):
        text = content.decode("utf-8-sig")
        try:
            found = json.loads(text)
        except ValueError:
            found = json.loads(_COMMENT.sub(lambda match: match[1] or "", text))
        if isinstance(found, dict):
            return found
    return {}


def _claude_account(content: bytes) -> bytes:
    stored = json_object(content)
    return json.dumps({key: stored[key] for key in _CLAUDE_ACCOUNT if key in stored}).encode()


def _claude_renewed(stored: Tokens, copy: Tokens, now: float) -> Tokens:
    """Its tokens do not say whose they are, so they are taken only when the stored ones had to be renewed."""
    old, new = stored.get("claudeAiOauth"), copy.get("claudeAiOauth")
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return stored
    was, expires = old.get("expiresAt"), new.get("expiresAt")
    if not (isinstance(was, int | float) and isinstance(expires, int) and was < expires < 2**53):
        return stored
    tokens = _tokens(old, new, ("accessToken", "refreshToken"))
    if not tokens or was / 1000 > now + _RENEWS_WITHIN_SECONDS:
        return stored
    return stored | {"claudeAiOauth": old | tokens | {"expiresAt": expires}}


def _codex_renewed(stored: Tokens, copy: Tokens, now: float) -> Tokens:
    old, new = stored.get("tokens"), copy.get("tokens")
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return stored
    tokens = _tokens(old, new, ("id_token", "access_token", "refresh_token"))
    if not tokens or any(_subject(token) != _subject(old[name]) for name, token in tokens.items()):
        return stored
    return stored | {
        "tokens": old | tokens,
        "last_refresh": datetime.fromtimestamp(now).astimezone().isoformat(),
    }


def _tokens(old: Tokens, new: Tokens, names: tuple[str, ...]) -> dict[str, str]:
    """Empty unless each that was there is still a token, and one has changed."""
    tokens = {name: new.get(name) for name in names if isinstance(old.get(name), str)}
    valid = {name: each for name, each in tokens.items() if isinstance(each, str) and _TOKEN.fullmatch(each)}
    return valid if valid == tokens and any(valid[name] != old[name] for name in valid) else {}


def _subject(token: str) -> object:
    """Whose a JSON Web Token says that it is. The vendor refuses one that lies."""
    with suppress(ValueError, IndexError):
        return json_object(base64.urlsafe_b64decode(token.split(".")[1] + "==")).get("sub")
    return None


CLAUDE = CliFiles(
    folder=".claude",
    variable="CLAUDE_CONFIG_DIR",
    settings=(
        "settings.json",
        "CLAUDE.md",
        "agents",
        "commands",
        "hooks",
        "output-styles",
        "plugins",
        "rules",
        "skills",
    ),
    sign_in=".credentials.json",
    system_folder=Path("/etc/claude-code"),
    renewed=_claude_renewed,
    beside_folder=(".claude.json",),
    in_project=(".mcp.json",),
    without_history={".claude.json": _claude_account},
)
CODEX = CliFiles(
    folder=".codex",
    variable="CODEX_HOME",
    settings=(
        "config.toml",
        ".env",
        "AGENTS.md",
        "AGENTS.override.md",
        "hooks.json",
        "agents",
        "prompts",
        "rules",
        "skills",
    ),
    sign_in="auth.json",
    system_folder=Path("/etc/codex"),
    renewed=_codex_renewed,
    beside_folder=(".agents",),
    in_project=(".agents",),
    without_history={"config.toml": lambda content: _CODEX_PROJECT.sub(b"", content)},
)
# Google's refresh token stays the same, so each turn can renew its own copy, and nothing need come back.
GEMINI = CliFiles(
    folder=".gemini",
    variable="GEMINI_CLI_HOME",
    variable_names_home=True,
    settings=(
        *("settings.json", ".env", "GEMINI.md", "google_accounts.json", "gemini-credentials.json"),
        *("agents", "commands", "extensions", "policies", "skills"),
    ),
    sign_in="oauth_creds.json",
    system_folder=Path("/etc/gemini-cli"),
    beside_folder=(".agents", ".config/gcloud/application_default_credentials.json"),
    in_project=(".agents", ".geminiignore"),
)
