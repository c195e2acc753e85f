"""Feishu's Open API, as far as the gateway uses it."""

import base64
import hashlib
import json
import math
import os
import re
import time

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from tests.platforms.server import Response
from tests.platforms.standin import File, Hook, StandIn, Text


def error(code, message, status=400, **headers):
    return Response({"code": code, "msg": message}, status, headers)


def success(**data):
    return Response({"code": 0, "msg": "success", "data": data})


class FeishuServer(StandIn):
    kind = "feishu"
    token = "t-feishu-tenant-token"
    chats = ("oc_sales", "oc_legal", "oc_direct")
    chat = chats[0]
    threads = ("om_root1", "om_root2", "om_root3")
    sender = "ou_meiling"
    text_limit = 30_000

    def __init__(self):
        super().__init__()
        self.app = {"app_id": "cli_app", "app_secret": "feishu-app-secret"}
        self.config = self.app | {
            "verification_token": "feishu-verification-token",
            "encrypt_key": "feishu-encrypt-key",
            "base_url": f"{self.url}/open-apis",
        }
        self.uploads = {}

    def answer(self, request):
        path = request.path.removeprefix("/open-apis")
        if path == "/auth/v3/tenant_access_token/internal":
            self.require(request.json() == self.app, error(10014, "app secret invalid", 200))
            return Response({"code": 0, "tenant_access_token": self.token, "expire": 7200})
        self.require(request.bearer == self.token, error(99991663, "Invalid access token"))
        if path == "/im/v1/files":
            return self.upload(request.form())
        if path == "/im/v1/messages":
            chat = request.json().get("receive_id", "")
            prefix = {"chat_id": "oc_", "open_id": "ou_"}[request.query["receive_id_type"]]
            self.require(chat.startswith(prefix), error(230001, "invalid receive_id"))
            return self.send(request, chat, "")
        if reply := re.fullmatch(r"/im/v1/messages/(om_\w+)/reply", path):
            return self.send(request, self.chat, reply[1] if request.json().get("reply_in_thread") else "")
        if resource := re.fullmatch(r"/im/v1/messages/om_\w+/resources/file_(\d+)", path):
            self.require(request.query == {"type": "file"}, error(234001, "Invalid request param"))
            return self.serve(resource[1])
        if path.startswith("/contact/v3/users/ou_"):
            return success(user={"name": "美玲"})
        self.require(path.startswith("/im/v1/chats/oc_"), Response(b"404 page not found", 404))
        return success(name="業務部")

    def upload(self, form):
        self.uploaded()
        kinds = ("opus", "mp4", "pdf", "doc", "xls", "ppt", "stream")
        self.require(form["file_type"] in kinds and form["file_name"], error(234001, "Invalid request param"))
        self.require(form["file"].data, error(234010, "File's size can't be 0"))
        key = f"file_{self.next_id()}"
        self.uploads[key] = (form["file_name"], form["file"].mime, form["file"].data)
        return success(file_key=key)

    def send(self, request, chat, thread):
        body = request.json()
        invalid = error(230001, "invalid message content")
        self.require(isinstance(body["content"], str) and len(body.get("uuid", "")) <= 50, invalid)
        content = json.loads(body["content"])
        if body["msg_type"] == "file":
            self.require(content["file_key"] in self.uploads, invalid)
            item = File(*self.uploads.pop(content["file_key"]), chat, thread)
        elif body["msg_type"] == "post":
            self.require(len(request.body) <= self.text_limit, error(230025, "content reaches its limit"))
            rows = content["zh_cn"]["content"]
            pings = tuple(e["user_id"] for row in rows for e in row if e["tag"] == "at")
            item = Text("\n".join("".join(e["text"] for e in row) for row in rows), chat, thread, pings)
        else:
            pings = tuple(re.findall(r"<at [^>]*>", content["text"]))
            item = Text(re.sub(r"</?(b|i|u|s|at)\b[^>]*>", "", content["text"]), chat, thread, pings)
        return success(message_id=f"om_{self.post(item, body.get('uuid'))[0]}")

    def too_large(self):
        return error(234006, "The file size exceed the max value.")

    def refused(self):
        return error(230002, "The bot can not be outside the group.", 200)

    def throttled(self, wait):
        return error(
            99991400, "request trigger frequency limit", **{"x-ogw-ratelimit-reset": math.ceil(wait)}
        )

    def event(self, text, files, chat, thread, sender, bot):
        attached = [{"file_key": f"file_{ref}", "file_name": name} for ref, name, _ in files]
        if not files:
            kind, content = "text", {"text": text}
        elif len(files) == 1 and not text:
            kind, content = "file", attached[0]
        else:
            rows = [[{"tag": "text", "text": text}], [{"tag": "file", **file} for file in attached]]
            kind, content = "post", {"title": "", "content": rows}
        message = {
            "message_id": f"om_{self.next_id()}",
            "chat_id": chat,
            "message_type": kind,
            "content": json.dumps(content),
        } | ({"root_id": thread, "thread_id": f"omt_{thread}"} if thread else {})
        header = {
            "event_id": str(self.next_id()),
            "event_type": "im.message.receive_v1",
            "token": self.config["verification_token"],
        }
        origin = {"sender_id": {"open_id": sender}, "sender_type": "bot" if bot else "user"}
        return {"schema": "2.0", "header": header, "event": {"sender": origin, "message": message}}

    def sign(self, event):
        body, key = json.dumps(event).encode(), self.config.get("encrypt_key", "").encode()
        if not key:
            return Hook(body, {})
        iv, padding = os.urandom(16), 16 - len(body) % 16
        aes = Cipher(algorithms.AES(hashlib.sha256(key).digest()), modes.CBC(iv)).encryptor()
        encrypted = iv + aes.update(body + bytes([padding]) * padding) + aes.finalize()
        body = json.dumps({"encrypt": base64.b64encode(encrypted).decode()}).encode()
        stamp, nonce = str(int(time.time())), str(self.next_id())
        signature = hashlib.sha256((stamp + nonce).encode() + key + body).hexdigest()
        return Hook(
            body,
            {"X-Lark-Request-Timestamp": stamp, "X-Lark-Request-Nonce": nonce, "X-Lark-Signature": signature},
        )
