"""The Open API of Feishu and Lark, which differ only in base URL. A thread is its first message's id."""

import json
from dataclasses import replace
from datetime import timedelta
from functools import cached_property
from typing import Any
from uuid import UUID

from artifacts.system.file_types import format_of
from artifacts.system.refusal import gettext_noop
from delivery.channels import feishu_events
from delivery.channels.downloads import Source
from delivery.channels.http import body_of, dig, segment
from delivery.channels.incoming import Attachment, Message, Received, Webhook
from delivery.channels.platform import BASE_URL, Platform
from delivery.channels.protocol import Address, Document, SendError, Setting, Verdict
from delivery.channels.splitting import LINK

_FILE_TYPES = {
    "pdf": "pdf",
    **{extension: kind for kind in ("doc", "xls", "ppt") for extension in (kind, kind + "x")},
}
_VERDICTS = {
    99991400: Verdict.RETRY,  # the app is throttled
    230020: Verdict.RETRY,  # the chat is throttled
    99991663: Verdict.RETRY,  # the token expired on the way
    230049: Verdict.UNKNOWN,  # "the message is being sent"
    234006: Verdict.CANNOT_CARRY,
}


class Feishu(Platform):
    kind = "feishu"
    label = "Feishu / Lark"
    settings = (
        Setting("app_id", gettext_noop("App ID"), required=True),
        Setting("app_secret", gettext_noop("App secret"), required=True, secret=True),
        Setting("verification_token", gettext_noop("Verification token"), secret=True),
        Setting("encrypt_key", gettext_noop("Encrypt key"), secret=True),
        BASE_URL,
    )
    dedup_window = timedelta(hours=1)
    default_base_url = "https://open.feishu.cn/open-apis"
    # In bytes. A rich-text request may take 30 KB in all.
    text_limit = 28_000
    webhook_secret = "verification_token"

    def send_document(self, to: Address, document: Document, key: UUID) -> str:
        kind = _FILE_TYPES.get(format_of(document.name).extension, "stream")
        file_key = self._call(
            "/im/v1/files",
            ("data", "file_key"),
            headers=self._credentials,
            data={"file_type": kind, "file_name": document.name},
            files={"file": (document.name, document.stream, document.mime)},
        )
        return self._post(to, "file", json.dumps({"file_key": file_key}), key)

    def measure(self, text: str) -> int:
        return len(json.dumps(_rich_text(text), ensure_ascii=False).encode(errors="replace"))

    def send_text(self, to: Address, text: str, key: UUID) -> str:
        return self._post(to, "post", _rich_text(text), key)

    def read_webhook(self, webhook: Webhook) -> Received:
        return feishu_events.read(webhook, self.setting(self.webhook_secret), self.setting("encrypt_key"))

    def named(self, message: Message) -> Message:
        try:
            credentials = self._credentials
        except SendError:
            return message
        user = self.look_up(f"/contact/v3/users/{segment(message.sender)}", credentials)
        chat = self.look_up(f"/im/v1/chats/{segment(message.chat)}", credentials)
        name = dig(user, "data", "user", "name") or ""
        chat_name = name if dig(chat, "data", "chat_mode") == "p2p" else dig(chat, "data", "name") or ""
        return replace(message, sender_name=name, chat_name=chat_name)

    def locate(self, attachment: Attachment) -> Source:
        return Source(f"{self.base_url}/im/v1/messages/{attachment.ref}", self._credentials)

    @cached_property
    def _credentials(self) -> dict[str, str]:
        """Asked for at each attempt: Feishu gives the same token again for as long as it is fresh."""
        app = {name: self.setting(name) for name in ("app_id", "app_secret")}
        token = self._call("/auth/v3/tenant_access_token/internal", ("tenant_access_token",), json=app)
        self.http.secrets.add(token)
        return {"Authorization": f"Bearer {token}"}

    def _post(self, to: Address, kind: str, content: str, key: UUID) -> str:
        message: dict[str, Any] = {"msg_type": kind, "content": content, "uuid": str(key)}
        if to.thread:
            path = f"/im/v1/messages/{segment(to.thread)}/reply"
            message["reply_in_thread"] = True
        else:
            path = f"/im/v1/messages?receive_id_type={'open_id' if to.chat.startswith('ou_') else 'chat_id'}"
            message["receive_id"] = to.chat
        return self._call(path, ("data", "message_id"), posts=True, headers=self._credentials, json=message)

    def _call(self, path: str, wanted: tuple[str, ...], *, posts: bool = False, **options: Any) -> str:
        response = self.http.request("POST", self.base_url + path, posts=posts, **options)
        body = body_of(response)
        code = body.get("code", 0)
        if code == 0 and (found := dig(body, *wanted)):
            return str(found)
        raise self.http.failure(
            response,
            f"{body.get('msg', 'refused')} ({code})" if code else None,
            posts=posts,
            wait=response.headers.get("x-ogw-ratelimit-reset"),
            verdict=_VERDICTS.get(code),
        )


def _rich_text(text: str) -> str:
    """A `text` message acts on <at> and <b> and has no escape; the text elements of a `post` are literal."""
    paragraphs = [
        [
            {"tag": "a", "text": piece, "href": piece} if number % 2 else {"tag": "text", "text": piece}
            for number, piece in enumerate(LINK.split(line))
            if piece or not line
        ]
        for line in text.split("\n")
    ]
    # With one language given, every reader sees that one.
    return json.dumps({"zh_cn": {"content": paragraphs}}, ensure_ascii=False, separators=(",", ":"))
