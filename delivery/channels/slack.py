"""Slack's Web API and Events API. A thread is the `ts` of its first message."""

import hmac
import json
import re
import time
from dataclasses import replace
from typing import Any
from uuid import UUID
from xml.sax.saxutils import escape, unescape

from artifacts.system.refusal import Cause, Refusal, gettext_noop
from delivery.channels.downloads import Source
from delivery.channels.http import body_of, dig
from delivery.channels.incoming import Attachment, Message, Received, Unsigned, Webhook, prove
from delivery.channels.platform import BASE_URL, Platform
from delivery.channels.protocol import Address, Document, Setting, Verdict
from delivery.channels.splitting import utf16_length

SIGNATURE_SECONDS = 300
_VERDICTS = {
    **dict.fromkeys(("ratelimited", "rate_limited", "service_unavailable", "request_timeout"), Verdict.RETRY),
    # Slack says of these two that part of the operation may have succeeded.
    **dict.fromkeys(("internal_error", "fatal_error"), Verdict.UNKNOWN),
    **dict.fromkeys(
        (
            "file_type_not_allowed",
            "file_upload_size_restricted",
            "file_uploads_disabled",
            "file_uploads_except_images_disabled",
            "storage_limit_reached",
        ),
        Verdict.CANNOT_CARRY,
    ),
}
_WRITTEN_BY_A_PERSON = (None, "file_share", "thread_broadcast")
_MARKUP = re.compile(r"<([^<>|]*)(?:\|([^<>]*))?>")


class Slack(Platform):
    kind = "slack"
    label = "Slack"
    settings = (
        Setting("token", gettext_noop("Bot token"), required=True, secret=True),
        Setting("signing_secret", gettext_noop("Signing secret"), secret=True),
        BASE_URL,
    )
    default_base_url = "https://slack.com/api"
    file_domains = ("slack.com", "slack-files.com", "slack-edge.com")
    text_limit = 4000
    webhook_secret = "signing_secret"

    def send_document(self, to: Address, document: Document, key: UUID) -> str:
        slot = self._call("files.getUploadURLExternal", filename=document.name, length=document.size)
        if slot.get("upload_url", "") not in self.hosts:
            raise self.http.error(Verdict.GIVE_UP, "the upload address is not one of Slack's own")
        headers = {"Content-Type": document.mime, "Content-Length": str(document.size)}
        chunks = iter(lambda: document.stream.read(64 * 1024), b"")
        response = self.http.request("POST", slot["upload_url"], content=chunks, headers=headers)
        if not response.is_success:
            raise self.http.failure(response)
        files = json.dumps([{"id": slot["file_id"], "title": document.name}])
        self._call(
            "files.completeUploadExternal", posts=True, files=files, channel_id=to.chat, thread_ts=to.thread
        )
        return str(slot["file_id"])

    def measure(self, text: str) -> int:
        return utf16_length(escape(text))

    def send_text(self, to: Address, text: str, key: UUID) -> str:
        # Every mention is written <...>, so escaping ends them.
        fields = {"channel": to.chat, "thread_ts": to.thread, "text": escape(text)}
        plain = {"mrkdwn": False, "unfurl_links": False, "unfurl_media": False}
        return str(self._call("chat.postMessage", posts=True, **fields, **plain).get("ts", ""))

    def read_webhook(self, webhook: Webhook) -> Received:
        secret, stamp = (
            self.setting(self.webhook_secret),
            webhook.headers.get("x-slack-request-timestamp", ""),
        )
        digest = hmac.digest(secret.encode(), f"v0:{stamp}:".encode() + webhook.body, "sha256")
        prove(secret, f"v0={digest.hex()}", webhook.headers.get("x-slack-signature"))
        if abs(time.time() - int(stamp)) > SIGNATURE_SECONDS:
            raise Unsigned
        envelope = webhook.json()
        if envelope["type"] == "url_verification":
            return Received(answer={"challenge": envelope["challenge"]})
        return Received(_messages(envelope))

    def named(self, message: Message) -> Message:
        user = self.look_up("/users.info", self._credentials, user=message.sender)
        chat = self.look_up("/conversations.info", self._credentials, channel=message.chat)
        name = dig(user, "user", "real_name") or ""
        return replace(
            message,
            sender_name=name,
            chat_name=name if message.chat.startswith("D") else dig(chat, "channel", "name") or "",
            attachments=tuple(map(self._described, message.attachments)),
        )

    def _described(self, attachment: Attachment) -> Attachment:
        """In a channel shared between workspaces, the event gives only a file's id."""
        if "/" in attachment.ref:
            return attachment
        file = self.look_up("/files.info", self._credentials, file=attachment.ref).get("file")
        return _attachment(file) if file else attachment

    def locate(self, attachment: Attachment) -> Source:
        if "/" not in attachment.ref:
            attachment = _attachment(self._call("files.info", file=attachment.ref)["file"])
        if "/" not in attachment.ref:
            raise Refusal(Cause.DOWNLOAD_FAILED, "Slack does not hold the file itself")
        return Source(attachment.ref, self._credentials)

    @property
    def _credentials(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.setting('token')}"}

    def _call(self, method: str, *, posts: bool = False, **fields: Any) -> dict[str, Any]:
        form = {name: value for name, value in fields.items() if value != ""}
        url = f"{self.base_url}/{method}"
        response = self.http.request("POST", url, posts=posts, data=form, headers=self._credentials)
        body = body_of(response)
        if body.get("ok") is True:
            return body
        code = body.get("error") or ("refused" if "ok" in body else None)
        detail = f"{code}: {body['needed']}" if "needed" in body else code
        raise self.http.failure(response, detail, posts=posts, verdict=_VERDICTS.get(str(code)))


def _messages(envelope: dict[str, Any]) -> tuple[Message, ...]:
    event = envelope.get("event", {})
    # A file that the bot uploaded comes back as a message from the bot's user, not always with a bot_id.
    bots = {grant.get("user_id") for grant in envelope.get("authorizations", ()) if grant.get("is_bot")}
    if (
        event.get("type") not in ("message", "app_mention")
        or event.get("subtype") not in _WRITTEN_BY_A_PERSON
    ):
        return ()
    if event.get("bot_id") or event.get("user") in {*bots, None}:
        return ()

    def plain(markup: re.Match[str]) -> str:
        target, label = markup.groups()
        if target.startswith("@") and target[1:] in bots:
            return ""
        return f"{label} ({target})" if label and "://" in target and label not in target else label or target

    return (
        Message(
            # Not event_id: a mention arrives as two events, of which one may lack the files.
            id=f"{event['channel']}:{event['ts']}:{len(event.get('files', ()))}",
            chat=event["channel"],
            thread=event.get("thread_ts", ""),
            sender=event["user"],
            text=unescape(_MARKUP.sub(plain, event.get("text", ""))).strip(),
            attachments=tuple(map(_attachment, event.get("files", ()))),
        ),
    )


def _attachment(file: dict[str, Any]) -> Attachment:
    return Attachment(
        file.get("name") or file["id"], file.get("url_private_download") or file["id"], file.get("size")
    )
