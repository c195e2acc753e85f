"""LINE's Messaging API, as far as the gateway uses it."""

import base64
import hmac
import json
import math
import re

from tests.platforms.server import Response
from tests.platforms.standin import Hook, StandIn, Text, utf16


def error(status, message, **headers):
    return Response({"message": message}, status, headers)


class LineServer(StandIn):
    kind = "line"
    token = "line-channel-access-token"
    chats = ("C" + "1" * 32, "C" + "2" * 32, "U" + "a" * 32)
    chat = chats[0]
    sender = chats[2]
    text_limit = 5000

    def __init__(self):
        super().__init__()
        self.config = {
            "channel_access_token": self.token,
            "channel_secret": "line-channel-secret",
            "base_url": self.url,
        }
        self.quota_left = True

    def answer(self, request):
        self.require(request.bearer == self.token, error(401, "Authentication failed."))
        path = request.path.removeprefix("/v2/bot")
        if content := re.fullmatch(r"/message/(\d+)/content", path):
            return self.serve(content[1])
        if re.fullmatch(r"/(profile|group/C\w+/member|room/R\w+/member)/U\w+", path):
            return Response({"displayName": "美玲"})
        if re.fullmatch(r"/group/C\w+/summary", path):
            return Response({"groupName": "業務部"})
        self.require(path == "/message/push", error(404, "Not found"))
        return self.push(request.json(), request.headers["X-Line-Retry-Key"])

    def push(self, body, key):
        invalid = error(400, "The request body has 1 error(s)")
        self.require(key is None or re.fullmatch(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", key), invalid)
        self.require(re.fullmatch(r"[UCR][0-9a-f]{32}", body["to"]), invalid)
        (message,) = body["messages"]
        self.require(message["type"] == "text" and 0 < utf16(message["text"]) <= self.text_limit, invalid)
        self.require(self.quota_left, error(429, "You have reached your monthly limit."))
        number, repeat = self.post(Text(message["text"], body["to"]), key)
        sent = {"sentMessages": [{"id": str(number)}]}
        if repeat:
            headers = {"x-line-accepted-request-id": f"request-{number}"}
            return Response({"message": "The retry key is already accepted", **sent}, 409, headers)
        return Response(sent)

    def refused(self):
        return error(400, "Failed to send messages")

    def throttled(self, wait):
        message = "The API rate limit has been exceeded. Try again later."
        return error(429, message, **{"Retry-After": math.ceil(wait)})

    def event(self, text, files, chat, thread, sender, bot):
        """Each file and the text are events of their own. LINE never shows one bot another's messages."""
        messages = [{"type": "file", "id": ref, "fileName": n, "fileSize": size} for ref, n, size in files]
        messages += [{"type": "text", "id": str(self.next_id()), "text": text}] * bool(text)
        source = {"type": "user"} if chat[0] == "U" else {"type": "group", "groupId": chat}
        common = {"type": "message", "mode": "active", "source": source | {"userId": sender}}
        events = [common | {"webhookEventId": f"01H{self.next_id()}", "message": m} for m in messages]
        return {"destination": "U" + "b" * 32, "events": [] if bot else events}

    def sign(self, event):
        body = json.dumps(event).encode()
        mac = hmac.new(self.config["channel_secret"].encode(), body, "sha256")
        return Hook(body, {"X-Line-Signature": base64.b64encode(mac.digest()).decode()})
