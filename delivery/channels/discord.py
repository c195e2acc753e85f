"""Discord's REST API. A thread is a channel of its own. Messages come in through `discord_gateway`."""

import json
import re
from base64 import urlsafe_b64encode
from datetime import timedelta
from importlib.util import find_spec
from typing import Any
from uuid import UUID

from artifacts.system.refusal import gettext_noop
from delivery.channels.downloads import Source
from delivery.channels.http import body_of, segment
from delivery.channels.incoming import Attachment, Ear
from delivery.channels.platform import BASE_URL, Platform
from delivery.channels.protocol import Address, Document, SendError, Setting, Verdict
from delivery.channels.splitting import LINK, utf16_length

SUPPRESS_EMBEDS = 1 << 2
ENTITY_TOO_LARGE = 40005
_MARKDOWN = re.compile(r"[\\*_~`|<>\[\]#]|^[ \t]*-", re.MULTILINE)


class Discord(Platform):
    kind = "discord"
    label = "Discord"
    settings = (Setting("token", gettext_noop("Bot token"), required=True, secret=True), BASE_URL)
    # Discord promises only "a few minutes".
    dedup_window = timedelta(minutes=2)
    default_base_url = "https://discord.com/api/v10"
    file_domains = ("cdn.discordapp.com", "media.discordapp.net")
    text_limit = 2000

    def send_document(self, to: Address, document: Document, key: UUID) -> str:
        # The size limit depends on the server, so Discord is left to judge it. It may reduce a file name
        # to ASCII, and then shows the title, to which it adds the extension.
        title = document.name.rpartition(".")[0] or document.name
        payload = _payload(key, attachments=[{"id": 0, "filename": document.name, "title": title}])
        files = {"files[0]": (document.name, document.stream, document.mime)}
        return self._post(to, data={"payload_json": json.dumps(payload)}, files=files)

    def measure(self, text: str) -> int:
        return utf16_length(_escape(text))

    def send_text(self, to: Address, text: str, key: UUID) -> str:
        return self._post(to, json=_payload(key, content=_escape(text), flags=SUPPRESS_EMBEDS))

    def locate(self, attachment: Attachment) -> Source:
        return Source(attachment.ref)

    @property
    def listens(self) -> bool:
        return True

    def listen(self, ear: Ear) -> None:
        if find_spec("discord") is None:
            raise SendError(Verdict.GIVE_UP, "discord.py is missing: install duduclaw-office[discord]")
        from delivery.channels import discord_gateway

        gateway = self._call("GET", "/gateway/bot", "url")
        discord_gateway.listen(self.base_url, gateway, self.setting("token"), ear)

    def _post(self, to: Address, **options: Any) -> str:
        return self._call("POST", f"/channels/{segment(to.thread or to.chat)}/messages", "id", **options)

    def _call(self, method: str, path: str, wanted: str, **options: Any) -> str:
        # Cloudflare turns away clients that do not introduce themselves in this form.
        headers = {
            "Authorization": f"Bot {self.setting('token')}",
            "User-Agent": "DiscordBot (duduclaw-office, 1)",
        }
        posts = method == "POST"
        response = self.http.request(method, self.base_url + path, posts=posts, headers=headers, **options)
        body = body_of(response)
        if response.is_success and wanted in body:
            return str(body[wanted])
        verdict = Verdict.CANNOT_CARRY if body.get("code") == ENTITY_TOO_LARGE else None
        raise self.http.failure(
            response, body.get("message"), posts=posts, wait=body.get("retry_after"), verdict=verdict
        )


def _payload(key: UUID, **fields: Any) -> dict[str, Any]:
    # A nonce has at most 25 characters; the key's 16 bytes take 22.
    nonce = urlsafe_b64encode(key.bytes).decode().rstrip("=")
    return {"nonce": nonce, "enforce_nonce": True, "allowed_mentions": {"parse": []}, **fields}


def _escape(text: str) -> str:
    """Discord has no plain text: every character that Markdown would act on gets a backslash."""
    pieces = LINK.split(text)
    pieces[::2] = [_MARKDOWN.sub(lambda mark: f"{mark[0][:-1]}\\{mark[0][-1]}", p) for p in pieces[::2]]
    return "".join(pieces)
