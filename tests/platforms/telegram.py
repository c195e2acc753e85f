"""Telegram's Bot API, as far as the gateway uses it."""

import json
import math
import re
import time

from tests.platforms.server import Part, Response
from tests.platforms.standin import File, Hook, StandIn, Text, utf16


def error(status, description, **parameters):
    body = {"ok": False, "error_code": status, "description": description}
    return Response(body | ({"parameters": parameters} if parameters else {}), status)


class TelegramServer(StandIn):
    kind = "telegram"
    token = "123456:telegram-bot-token"
    chats = ("-1001000000001", "-1001000000002", "42")
    chat = chats[0]
    threads = ("7", "8", "9")
    sender = "42"
    text_limit = 4096
    migrated_chat = "-555"

    def __init__(self):
        super().__init__()
        self.config = {"token": self.token, "webhook_secret": "telegram-webhook-secret", "base_url": self.url}
        self.updates = []
        """Append a `message()` to have `getUpdates` give it out, until it is acknowledged."""
        self.has_webhook = False
        self.captions = []

    def answer(self, request):
        if request.path.startswith(f"/file/bot{self.token}/documents/"):
            return self.serve(request.path.rpartition("/")[2])
        bot, _, method = request.path.rpartition("/")
        self.require(bot == f"/bot{self.token}", error(401, "Unauthorized"))
        self.require(
            method in ("sendDocument", "sendMessage", "getFile", "getUpdates"), error(404, "Not Found")
        )
        return Response({"ok": True, "result": getattr(self, method)(request.json() or request.form())})

    def sendDocument(self, fields):
        self.uploaded()
        part = fields.get("document")
        self.require(isinstance(part, Part), error(400, "Bad Request: there is no document in the request"))
        self.require(part.data, error(400, "Bad Request: file must be non-empty"))
        self.require(len(part.data) <= 50 * 2**20, error(413, "Request Entity Too Large"))
        caption = fields.get("caption", "")
        self.require(utf16(caption) <= 1024, error(400, "Bad Request: message caption is too long"))
        stem, dot, extension = part.name.rpartition(".")
        file = File(stem[:60] + dot + extension, part.mime, part.data, *self.address(fields))
        if caption:
            pings = self.pings(caption, json.loads(fields.get("caption_entities", "[]")))
            self.captions.append(Text(caption, file.chat, file.thread, pings))
        return {"message_id": self.post(file)[0]}

    def sendMessage(self, fields):
        text = fields.get("text", "")
        self.require(text.strip(), error(400, "Bad Request: message text is empty"))
        self.require(utf16(text) <= self.text_limit, error(400, "Bad Request: message is too long"))
        self.require("parse_mode" not in fields, error(400, "Bad Request: can't parse entities"))
        pings = self.pings(text, fields.get("entities", []))
        return {"message_id": self.post(Text(text, *self.address(fields), pings))[0]}

    def getFile(self, fields):
        ref = fields.get("file_id")
        self.require(ref in self.stored, error(400, "Bad Request: invalid file_id"))
        self.require(len(self.stored[ref][1]) <= 20 * 2**20, error(400, "Bad Request: file is too big"))
        return {"file_id": ref, "file_path": f"documents/{ref}"}

    def getUpdates(self, fields):
        self.require(
            not self.has_webhook, error(409, "Conflict: can't use getUpdates method while webhook is active")
        )
        while self.updates and self.updates[0]["update_id"] < fields.get("offset", 0):
            del self.updates[0]
        ends = time.monotonic() + fields.get("timeout", 0)
        while not self.updates and time.monotonic() < ends and not self.closing.wait(0.02):
            pass
        return self.updates[:100]

    def address(self, fields):
        chat, thread = str(fields.get("chat_id", "")), str(fields.get("message_thread_id", ""))
        upgraded = "Bad Request: group chat was upgraded to a supergroup chat"
        self.require(chat != self.migrated_chat, error(400, upgraded, migrate_to_chat_id=int(self.chat)))
        self.require(re.fullmatch(r"-?\d+", chat), error(400, "Bad Request: chat not found"))
        self.require(re.fullmatch(r"\d*", thread), error(400, "Bad Request: message thread not found"))
        return chat, thread

    def pings(self, text, entities):
        code = [(e["offset"], e["offset"] + e["length"]) for e in entities if e["type"] == "code"]
        self.require(all(end <= utf16(text) for _, end in code), error(400, "Bad Request: wrong entity"))
        return tuple(
            found[1]
            for found in re.finditer(r"https?://[^\s<>()]+|\B(@[A-Za-z0-9_]{4,32})", text)
            if found[1] and not any(start <= utf16(text[: found.start()]) < end for start, end in code)
        )

    def refused(self):
        return Response({"ok": False, "description": "Forbidden: bot was blocked by the user"})

    def throttled(self, wait):
        wait = math.ceil(wait)
        return error(429, f"Too Many Requests: retry after {wait}", retry_after=wait)

    def event(self, text, files, chat, thread, sender, bot):
        assert len(files) <= 1, "a Telegram message holds one file"
        message = {
            "message_id": self.next_id(),
            "date": int(time.time()),
            "chat": {"id": int(chat), "type": "supergroup", "title": "業務部"},
            "from": {"id": int(sender), "is_bot": bot, "first_name": "美玲"},
        }
        if thread:
            message |= {"message_thread_id": int(thread), "is_topic_message": True}
        if text:
            message["caption" if files else "text"] = text
        for ref, name, size in files:
            message["document"] = {"file_id": ref, "file_name": name, "file_size": size}
        return {"update_id": self.next_id(), "message": message}

    def sign(self, event):
        headers = {"X-Telegram-Bot-Api-Secret-Token": self.config["webhook_secret"]}
        return Hook(json.dumps(event).encode(), headers)
