"""WhatsApp's Cloud API, as far as the gateway uses it."""

import hmac
import json
import math
import re

from tests.platforms.server import Response
from tests.platforms.standin import File, Hook, StandIn, Text, utf16

OOXML = "application/vnd.openxmlformats-officedocument."
DOCUMENT_TYPES = {
    "text/plain",
    "application/pdf",
    "application/msword",
    "application/vnd.ms-excel",
    "application/vnd.ms-powerpoint",
    OOXML + "wordprocessingml.document",
    OOXML + "spreadsheetml.sheet",
    OOXML + "presentationml.presentation",
}


def error(code, message, status=400, **headers):
    body = {"error": {"message": f"(#{code}) {message}", "type": "OAuthException", "code": code}}
    return Response(body, status, headers)


class WhatsAppServer(StandIn):
    kind = "whatsapp"
    token = "whatsapp-access-token"
    phone = "106540352242922"
    chats = ("886900000001", "886900000002", "TW.13491208655302741918")
    chat = sender = chats[0]
    text_limit = 4096

    def __init__(self):
        super().__init__()
        self.config = {
            "access_token": self.token,
            "phone_number_id": self.phone,
            "app_secret": "whatsapp-app-secret",
            "verify_token": "whatsapp-verify-token",
            "base_url": f"{self.url}/v25.0",
        }
        self.media = {}

    def answer(self, request):
        self.require(
            request.bearer == self.token, error(190, f"Malformed access token {request.bearer}", 401)
        )
        if request.path == "/whatsapp_business/attachments/":
            return self.serve(request.query["mid"])
        path = request.path.removeprefix("/v25.0/")
        if path == f"{self.phone}/media":
            return self.upload(request.form())
        if path == f"{self.phone}/messages":
            return self.send(request.json())
        self.require(path in self.stored, error(100, "Unsupported get request"))
        return Response({"id": path, "url": f"{self.url}/whatsapp_business/attachments/?mid={path}"})

    def upload(self, form):
        self.uploaded()
        self.require(form.get("messaging_product") == "whatsapp", error(100, "messaging_product is required"))
        wrong_type = error(100, "Param file must be a file with one of the following types")
        self.require(form["file"].mime in DOCUMENT_TYPES and form["type"] == form["file"].mime, wrong_type)
        media = str(self.next_id())
        self.media[media] = form["file"]
        return Response({"id": media})

    def send(self, body):
        invalid = error(100, "Invalid parameter")
        self.require(body.get("messaging_product") == "whatsapp", invalid)
        chat = body.get("to") or body.get("recipient", "")
        self.require(re.fullmatch(r"\+?\d+" if "to" in body else r"[A-Z]{2}\.\w+", chat), invalid)
        if body["type"] == "document":
            part = self.media.pop(body["document"]["id"], None)
            self.require(part, invalid)
            item = File(body["document"].get("filename", "Untitled"), part.mime, part.data, chat)
        else:
            self.require(0 < utf16(body["text"]["body"]) <= self.text_limit, invalid)
            item = Text(body["text"]["body"], chat)
        return Response(
            {"messaging_product": "whatsapp", "messages": [{"id": f"wamid.{self.post(item)[0]}"}]}
        )

    def refused(self):
        return error(131030, "Recipient phone number not in allowed list")

    def throttled(self, wait):
        return error(130429, "Rate limit hit", **{"Retry-After": math.ceil(wait)})

    def envelope(self, **value):
        value |= {"messaging_product": "whatsapp", "metadata": {"phone_number_id": self.phone}}
        entry = {"id": "1", "changes": [{"field": "messages", "value": value}]}
        return {"object": "whatsapp_business_account", "entry": [entry]}

    def event(self, text, files, chat, thread, sender, bot):
        """A chat is a person here, so a `chat` other than the usual one is also the sender."""
        sender = sender if chat == self.chat else chat
        by_number = sender.isdigit()
        contents = [
            {"type": "document", "document": {"id": ref, "filename": name, "caption": text}}
            for ref, name, _ in files
        ] or [{"type": "text", "text": {"body": text}}]
        origin = {"from" if by_number else "from_user_id": sender}
        messages = [{"id": f"wamid.in{self.next_id()}", **origin, **content} for content in contents]
        contact = {"wa_id" if by_number else "user_id": sender, "profile": {"name": "美玲"}}
        return self.envelope(contacts=[contact], **{"message_echoes" if bot else "messages": messages})

    def status(self, index, status="failed", code=131047, title="Re-engagement message"):
        """The signed, later word on `received[index]`."""
        entry = {"id": f"wamid.{self.receipts[index]}", "status": status}
        errors = {"errors": [{"code": code, "title": title}]} if status == "failed" else {}
        return self.sign(self.envelope(statuses=[entry | errors]))

    def sign(self, event):
        body = json.dumps(event).encode()
        mac = hmac.new(self.config["app_secret"].encode(), body, "sha256")
        return Hook(body, {"X-Hub-Signature-256": f"sha256={mac.hexdigest()}"})
