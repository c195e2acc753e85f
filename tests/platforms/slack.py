"""Slack's Web API and Events API, as far as the gateway uses them."""

import hmac
import html
import json
import math
import re
import time

from tests.platforms.server import Response
from tests.platforms.standin import File, Hook, StandIn, Text, utf16

LOGIN_PAGE = Response(b"<!DOCTYPE html><title>Sign in | Slack</title>", headers={"Content-Type": "text/html"})


def error(code):
    return Response({"ok": False, "error": code})


class SlackServer(StandIn):
    kind = "slack"
    token = "xoxb-slack-bot-token"
    chats = ("C0SALES", "C0LEGAL", "D0DIRECT")
    chat = chats[0]
    threads = ("1700000000.000100", "1700000000.000200", "1700000000.000300")
    sender = "U0MEILING"
    bot_user = "U0BOT"
    text_limit = 4000

    def __init__(self):
        super().__init__()
        self.config = {
            "token": self.token,
            "signing_secret": "slack-signing-secret",
            "base_url": f"{self.url}/api",
        }
        self.upload_host = self.url
        self.slots = {}

    def answer(self, request):
        folder, _, name = request.path.rpartition("/")
        if folder == "/upload/v1":
            return self.upload(self.slots[name], request)
        if folder == "/files-pri":
            return self.serve(name) if request.bearer == self.token else LOGIN_PAGE
        self.require(request.bearer == self.token, error("invalid_auth"))
        method = getattr(self, name.replace(".", "_"), None)
        self.require(folder == "/api" and "." in name and method, error("unknown_method"))
        return Response({"ok": True, **method(request.query | request.form())})

    def files_getUploadURLExternal(self, fields):
        self.require(fields.get("filename") and int(fields.get("length", 0)), error("invalid_arguments"))
        file_id = f"F{self.next_id()}"
        self.slots[file_id] = dict(fields)
        return {"file_id": file_id, "upload_url": f"{self.upload_host}/upload/v1/{file_id}"}

    def upload(self, slot, request):
        self.uploaded()
        self.require(len(request.body) == int(slot["length"]), Response(b"wrong length", 400))
        slot.update(data=request.body, mime=request.headers["Content-Type"])
        return Response(b"OK")

    def files_completeUploadExternal(self, fields):
        (file,) = json.loads(fields["files"])
        slot = self.slots.pop(file["id"], {})
        self.require("data" in slot, error("file_not_found"))
        self.post(File(slot["filename"], slot["mime"], slot["data"], *self.address(fields, "channel_id")))
        return {"files": [file]}

    def chat_postMessage(self, fields):
        text = fields.get("text", "")
        self.require(text.strip(), error("no_text"))
        self.require(utf16(text) <= self.text_limit, error("msg_too_long"))
        pings = re.findall(r"<[!@][^>]*>", text)
        if fields.get("link_names") == "true" or fields.get("parse") == "full":
            pings += re.findall(r"@\w+", text)
        shown = re.sub(r"<[^>]*>", "", text)
        if fields.get("mrkdwn") != "false":
            shown = re.sub(r"([*_~`])(.+?)\1", r"\2", shown)
        number, _ = self.post(Text(html.unescape(shown), *self.address(fields, "channel"), tuple(pings)))
        return {"ts": f"1700000001.{number:06}"}

    def users_info(self, fields):
        return {"user": {"id": fields["user"], "real_name": "美玲"}}

    def conversations_info(self, fields):
        return {"channel": {"id": fields["channel"], "name": "業務部"}}

    def files_info(self, fields):
        ref = fields["file"].removeprefix("F")
        self.require(ref in self.stored, error("file_not_found"))
        return {"file": self.file(ref, self.stored[ref][0], len(self.stored[ref][1]))}

    def address(self, fields, key):
        self.require(re.fullmatch(r"[CDG][A-Z0-9]+", fields.get(key, "")), error("channel_not_found"))
        self.require(re.fullmatch(r"\d+\.\d+", fields.get("thread_ts", "0.0")), error("invalid_thread_ts"))
        return fields[key], fields.get("thread_ts", "")

    def refused(self):
        return error("not_in_channel")

    def throttled(self, wait):
        return Response({"ok": False, "error": "ratelimited"}, 429, {"Retry-After": math.ceil(wait)})

    def file(self, ref, name, size):
        url = f"{self.url}/files-pri/{ref}"
        return {"id": f"F{ref}", "name": name, "size": size, "url_private_download": url}

    def event(self, text, files, chat, thread, sender, bot):
        event = {
            "type": "message",
            "channel": chat,
            "user": self.bot_user if bot else sender,
            "ts": f"1700000002.{self.next_id():06}",
            "text": html.escape(text, quote=False),
        }
        if thread:
            event["thread_ts"] = thread
        if files:
            event |= {"subtype": "file_share", "files": [self.file(*file) for file in files]}
        return {
            "type": "event_callback",
            "event_id": f"Ev{self.next_id()}",
            "authorizations": [{"user_id": self.bot_user, "is_bot": True}],
            "event": event,
        }

    def sign(self, event, age=0):
        body, stamp = json.dumps(event).encode(), str(int(time.time()) - age)
        mac = hmac.new(self.config["signing_secret"].encode(), b"v0:%s:%s" % (stamp.encode(), body), "sha256")
        return Hook(body, {"X-Slack-Request-Timestamp": stamp, "X-Slack-Signature": f"v0={mac.hexdigest()}"})
