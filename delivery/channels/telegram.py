"""Telegram's Bot API. A thread is a forum topic; messages come by webhook or by long polling."""

import logging
import re
from pathlib import PurePath
from typing import Any
from urllib.parse import quote
from uuid import UUID

import httpx

from artifacts.system.refusal import gettext_noop
from delivery.channels.downloads import Source
from delivery.channels.http import body_of, dig
from delivery.channels.incoming import (
    PHOTO,
    Attachment,
    Ear,
    Malformed,
    Message,
    Received,
    Webhook,
    parsing,
    prove,
    with_extension,
)
from delivery.channels.platform import BASE_URL, Platform
from delivery.channels.protocol import Address, Document, SendError, Setting
from delivery.channels.splitting import LINK, utf16_length

logger = logging.getLogger(__name__)

LONGEST_STEM = 60
POLL_SECONDS = 25
IDLE_SECONDS = 0.2
"""Between empty polls, since a proxy may answer them at once."""
# An @ inside a link is no mention.
_LINK_OR_MENTION = re.compile(LINK.pattern + r"|(?<![A-Za-z0-9_])(?P<name>@[A-Za-z0-9_]{2,})")
_UNNAMED = {"document": "file", "audio": "audio.mp3", "video": "video.mp4", "voice": "voice.ogg"}


class Telegram(Platform):
    kind = "telegram"
    label = "Telegram"
    settings = (
        Setting("token", gettext_noop("Bot token"), required=True, secret=True),
        Setting("webhook_secret", gettext_noop("Webhook secret"), secret=True),
        Setting("polling", gettext_noop("Receive by long polling"), type=bool),
        BASE_URL,
    )
    default_base_url = "https://api.telegram.org"
    text_limit = 4096
    webhook_secret = "webhook_secret"

    def send_document(self, to: Address, document: Document, key: UUID) -> str:
        fields: dict[str, Any] = {"disable_content_type_detection": True}
        if len(PurePath(document.name).stem) > LONGEST_STEM:
            # Telegram shortens the name, so the caption gives it whole; as code, it mentions nobody.
            whole = f'[{{"type":"code","offset":0,"length":{utf16_length(document.name)}}}]'
            fields |= {"caption": document.name, "caption_entities": whole}
        files = {"document": (document.name, document.stream, document.mime)}
        return self._post("sendDocument", to, fields, files)

    def send_text(self, to: Address, text: str, key: UUID) -> str:
        # Telegram finds @names in plain text and notifies their owners, but not inside code.
        entities = [
            {"type": "code", "offset": utf16_length(text[: found.start()]), "length": len(found["name"])}
            for found in _LINK_OR_MENTION.finditer(text)
            if found["name"]
        ]
        fields = {"text": text, "entities": entities, "link_preview_options": {"is_disabled": True}}
        return self._post("sendMessage", to, fields)

    def read_webhook(self, webhook: Webhook) -> Received:
        secret = self.setting(self.webhook_secret)
        prove(secret, secret, webhook.headers.get("x-telegram-bot-api-secret-token"))
        return Received(_messages(webhook.json()))

    @property
    def listens(self) -> bool:
        return bool(self.config.get("polling"))

    def listen(self, ear: Ear) -> None:
        # The first request does not wait, so that it is known at once whether the token works.
        fields = {"offset": 0, "timeout": 0, "allowed_updates": ["message"]}
        while True:
            updates = Telegram(self.config, self.deadline + POLL_SECONDS)._call("getUpdates", json=fields)
            if ear.stop.is_set():
                return
            ear.connected()
            for message in _readable(updates):
                ear.keep(message)
            # An offset tells Telegram to forget what lies before it. Ids start anew after an idle week,
            # so it is used once and not kept.
            fields |= {"offset": updates[-1]["update_id"] + 1 if updates else 0, "timeout": POLL_SECONDS}
            if not updates:
                ear.stop.wait(IDLE_SECONDS)

    def locate(self, attachment: Attachment) -> Source:
        path = dig(self._call("getFile", json={"file_id": attachment.ref}), "file_path")
        return Source(f"{self.base_url}/file/bot{self.setting('token')}/{quote(str(path))}")

    def _post(self, method: str, to: Address, fields: dict[str, Any], files: Any = None) -> str:
        fields = fields | {"chat_id": to.chat} | ({"message_thread_id": to.thread} if to.thread else {})
        options = {"data": fields, "files": files} if files else {"json": fields}
        response = self.http.request("POST", self._url(method), posts=True, **options)
        if successor := dig(body_of(response), "parameters", "migrate_to_chat_id"):
            # The group has become a supergroup, under a new id.
            fields["chat_id"] = successor
            response = self.http.request("POST", self._url(method), posts=True, **options)
        if receipt := dig(body_of(response), "result", "message_id"):
            return str(receipt)
        raise self._failure(response, posts=True)

    def _call(self, method: str, json: dict[str, Any]) -> Any:
        response = self.http.request("POST", self._url(method), json=json)
        if (result := body_of(response).get("result")) is None:
            raise self._failure(response)
        return result

    def _failure(self, response: httpx.Response, *, posts: bool = False) -> SendError:
        body = body_of(response)
        detail = body.get("description") or ("refused" if body.get("ok") is False else None)
        return self.http.failure(response, detail, posts=posts, wait=dig(body, "parameters", "retry_after"))

    def _url(self, method: str) -> str:
        return f"{self.base_url}/bot{self.setting('token')}/{method}"


def _readable(updates: list[dict[str, Any]]) -> list[Message]:
    """One update that cannot be read must not hold up those behind it for good."""
    messages: list[Message] = []
    for update in updates:
        try:
            with parsing():
                messages += _messages(update)
        except Malformed:
            logger.warning(
                "Skipped Telegram update %s, which is not in the known format", update["update_id"]
            )
    return messages


def _messages(update: dict[str, Any]) -> tuple[Message, ...]:
    message = update.get("message")
    if not message or message.get("is_automatic_forward"):
        return ()
    # An anonymous admin writes as the group, with one bot in `from` that stands for all such admins anywhere.
    chat, sender = message["chat"], message.get("sender_chat") or message.get("from")
    if not sender or sender.get("is_bot"):
        return ()
    return (
        Message(
            # Not update_id alone, which may repeat after an idle week.
            id=f"{update['update_id']}:{chat['id']}:{message['message_id']}",
            chat=str(chat["id"]),
            chat_name=_name(chat),
            # A plain reply has a thread id too, which sendMessage refuses.
            thread=str(message["message_thread_id"]) if message.get("is_topic_message") else "",
            sender=str(sender["id"]),
            sender_name=_name(sender),
            text=message.get("text") or message.get("caption") or "",
            attachments=_attachments(message),
        ),
    )


def _name(party: dict[str, Any]) -> str:
    return " ".join(filter(None, map(party.get, ("title", "first_name", "last_name"))))


def _attachments(message: dict[str, Any]) -> tuple[Attachment, ...]:
    files = [(message[kind], name) for kind, name in _UNNAMED.items() if kind in message]
    if sizes := message.get("photo"):
        files.append((sizes[-1], PHOTO))
    return tuple(
        Attachment(
            file.get("file_name") or with_extension(name, file.get("mime_type")),
            file["file_id"],
            file.get("file_size"),
        )
        for file, name in files
    )
