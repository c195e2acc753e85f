"""WhatsApp's Cloud API. A chat is a person, there are no threads, and a failure may be told only later."""

import hmac
from typing import Any
from uuid import UUID

from artifacts.system.file_types import format_of
from artifacts.system.refusal import gettext_noop
from delivery.channels.downloads import Source
from delivery.channels.http import body_of, dig, segment
from delivery.channels.incoming import (
    PHOTO,
    Attachment,
    Bounce,
    Message,
    Received,
    Webhook,
    prove,
    with_extension,
)
from delivery.channels.platform import BASE_URL, Platform
from delivery.channels.protocol import Address, Document, SendError, Setting, Verdict

DOCUMENT_TYPES = frozenset({"txt", "pdf", "doc", "docx", "xls", "xlsx", "ppt", "pptx"})
# Throttling and outages come as HTTP 400 too; only the code tells.
_VERDICTS = {
    **dict.fromkeys((2, 4, 80007, 130429, 131000, 131016, 131056, 131057, 133004), Verdict.RETRY),
    131053: Verdict.CANNOT_CARRY,
}
_UNNAMED = {"document": "file", "image": PHOTO, "video": "video.mp4", "audio": "voice.ogg"}


class WhatsApp(Platform):
    kind = "whatsapp"
    label = "WhatsApp"
    settings = (
        Setting("access_token", gettext_noop("Access token"), required=True, secret=True),
        Setting("phone_number_id", gettext_noop("Phone number ID"), required=True),
        Setting("app_secret", gettext_noop("App secret"), secret=True),
        Setting("verify_token", gettext_noop("Verify token"), secret=True),
        BASE_URL,
    )
    default_base_url = "https://graph.facebook.com/v25.0"
    file_domains = ("fbsbx.com", "fbcdn.net", "whatsapp.net")
    text_limit = 4096
    webhook_secret = "app_secret"

    def send_document(self, to: Address, document: Document, key: UUID) -> str:
        if format_of(document.name).extension not in DOCUMENT_TYPES:
            raise SendError(Verdict.CANNOT_CARRY, "WhatsApp takes no file of this type")
        media = self._call(
            "POST",
            f"{self._phone}/media",
            ("id",),
            data={"messaging_product": "whatsapp", "type": document.mime},
            files={"file": (document.name, document.stream, document.mime)},
        )
        return self._post(to, "document", {"id": media, "filename": document.name})

    def send_text(self, to: Address, text: str, key: UUID) -> str:
        return self._post(to, "text", {"body": text, "preview_url": False})

    def read_webhook(self, webhook: Webhook) -> Received:
        if webhook.method == "GET":
            token = self.setting("verify_token")
            prove(token, token, webhook.query.get("hub.verify_token"))
            return Received(answer=webhook.query["hub.challenge"])
        secret = self.setting(self.webhook_secret)
        digest = hmac.digest(secret.encode(), webhook.body, "sha256")
        prove(secret, f"sha256={digest.hex()}", webhook.headers.get("x-hub-signature-256"))
        # One app has one webhook for all its numbers.
        values = [
            change["value"]
            for entry in webhook.json()["entry"]
            for change in entry.get("changes", ())
            if dig(change, "value", "metadata", "phone_number_id") == self.setting("phone_number_id")
        ]
        statuses = [status for value in values for status in value.get("statuses", ())]
        return Received(
            tuple(_message(message, value) for value in values for message in value.get("messages", ())),
            tuple(self._bounce(status) for status in statuses if status["status"] == "failed"),
        )

    def locate(self, attachment: Attachment) -> Source:
        return Source(self._call("GET", segment(attachment.ref), ("url",)), self._credentials)

    @property
    def _phone(self) -> str:
        return segment(self.setting("phone_number_id"))

    @property
    def _credentials(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.setting('access_token')}"}

    def _post(self, to: Address, kind: str, content: dict[str, Any]) -> str:
        # Someone who hides their number is known by an id such as TW.1234, which has a field of its own.
        field = "recipient" if to.chat[:1].isalpha() else "to"
        message = {"messaging_product": "whatsapp", field: to.chat, "type": kind, kind: content}
        return self._call("POST", f"{self._phone}/messages", ("messages", 0, "id"), posts=True, json=message)

    def _call(
        self, method: str, path: str, wanted: tuple[str | int, ...], *, posts: bool = False, **options: Any
    ) -> str:
        url = f"{self.base_url}/{path}"
        response = self.http.request(method, url, posts=posts, headers=self._credentials, **options)
        body = body_of(response)
        if response.is_success and (found := dig(body, *wanted)):
            return str(found)
        error = body.get("error")
        verdict = _VERDICTS.get(dig(error, "code"))
        raise self.http.failure(response, _words(error), posts=posts, verdict=verdict)

    def _bounce(self, status: dict[str, Any]) -> Bounce:
        error = dig(status, "errors", 0)
        verdict = _VERDICTS.get(dig(error, "code"), Verdict.GIVE_UP)
        return Bounce(status["id"], verdict, self.http.error(verdict, _words(error) or "failed").detail)


def _words(error: Any) -> str:
    words = (dig(error, "message") or dig(error, "title"), dig(error, "error_data", "details"))
    return ": ".join(filter(None, words))


def _message(message: dict[str, Any], value: dict[str, Any]) -> Message:
    sender = message.get("from") or message["from_user_id"]
    contacts = [c for c in value.get("contacts", ()) if sender in (c.get("wa_id"), c.get("user_id"))]
    name = dig(contacts, 0, "profile", "name") or ""
    attachments = []
    if unnamed := _UNNAMED.get(message["type"]):
        file = message[message["type"]]
        attachments.append(
            Attachment(file.get("filename") or with_extension(unnamed, file.get("mime_type")), file["id"])
        )
    return Message(
        id=message["id"],
        chat=sender,
        chat_name=name,
        sender=sender,
        sender_name=name,
        text=dig(message, "text", "body") or dig(message, message["type"], "caption") or "",
        attachments=tuple(attachments),
    )
