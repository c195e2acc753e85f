"""Discord's REST API, as far as the gateway and discord.py's login use it."""

import json
import re

from tests.platforms.server import Part, Response
from tests.platforms.standin import File, StandIn, Text, utf16

BOT = {"id": "900", "username": "duduclaw", "discriminator": "0", "avatar": None, "bot": True}


def error(status, code, message):
    return Response({"code": code, "message": message}, status)


def render(content):
    """What is left on screen: a backslash shows the next character, and bare markup is swallowed."""
    return re.sub(r"(https?://[^\s<]+)|\\([^\w\s]|_)|[*_~`|]|^[#>-]+ ", r"\1\2", content, flags=re.MULTILINE)


class DiscordServer(StandIn):
    kind = "discord"
    token = "discord-bot-token"
    chats = ("1100", "1200", "1300")
    chat = chats[0]
    threads = ("1101", "1102", "1103")
    sender = "4200"
    guild = "1000"
    text_limit = 2000
    file_limit = 10 * 2**20

    def __init__(self):
        super().__init__()
        self.config = {"token": self.token, "base_url": f"{self.url}/api/v10"}
        self.gateway_url = None
        """Set by `tests.platforms.discord_gateway.Gateway`."""

    def answer(self, request):
        if request.path.startswith("/attachments/"):
            self.require("Authorization" not in request.headers, Response(status=400))
            return self.serve(request.path.rpartition("/")[2])
        self.require(request.headers["User-Agent"].startswith("DiscordBot ("), Response(b"blocked", 403))
        self.require(request.bearer == f"Bot {self.token}", error(401, 0, "401: Unauthorized"))
        path = request.path.removeprefix("/api/v10")
        if path == "/users/@me":
            return Response(BOT)
        if path == "/oauth2/applications/@me":
            blank = dict.fromkeys(("name", "description", "icon", "verify_key"), "")
            flags = {"bot_public": False, "bot_require_code_grant": False}
            return Response({"id": BOT["id"], "owner": BOT, **blank, **flags})
        if path == "/gateway/bot" and self.gateway_url:
            return Response({"url": self.gateway_url})
        channel = re.fullmatch(r"/channels/(\d+)/messages", path)
        self.require(channel, error(404, 10003, "Unknown Channel"))
        return self.create_message(channel[1], request)

    def create_message(self, channel, request):
        form = request.form()
        payload = json.loads(form["payload_json"]) if form else request.json()
        content, nonce = payload.get("content", ""), payload.get("nonce", "")
        invalid = error(400, 50035, "Invalid Form Body")
        self.require(len(nonce) <= 25 and utf16(content) <= self.text_limit, invalid)
        address = (self.chat, channel) if channel in self.threads else (channel, "")
        if part := form.get("files[0]"):
            self.uploaded()
            self.require(isinstance(part, Part), invalid)
            self.require(len(part.data) <= self.file_limit, self.too_large())
            (described,) = payload.get("attachments", [{"id": 0}])
            self.require(described["id"] == 0, invalid)
            name = re.sub(r"[^A-Za-z0-9._-]", "", part.name)
            if "title" in described:
                name = ".".join([described["title"], *name.split(".")[1:][-1:]])
            item = File(name, part.mime, part.data, *address)
        else:
            self.require(content.strip(), error(400, 50006, "Cannot send an empty message"))
            silent = payload.get("allowed_mentions") == {"parse": []}
            pings = () if silent else tuple(re.findall(r"@everyone|@here|<@&?\d+>", content))
            item = Text(render(content), *address, pings)
        number, _ = self.post(item, nonce if payload.get("enforce_nonce") else None)
        return Response({"id": str(number), "channel_id": channel})

    def too_large(self):
        return error(413, 40005, "Request entity too large")

    def refused(self):
        return error(403, 50013, "Missing Permissions")

    def throttled(self, wait):
        return Response({"message": "You are being rate limited.", "retry_after": wait, "global": False}, 429)

    def event(self, text, files, chat, thread, sender, bot):
        """A MESSAGE_CREATE for the Gateway: Discord has no webhook for messages."""
        author = (
            BOT if bot else BOT | {"id": sender, "username": "meiling", "global_name": "美玲", "bot": False}
        )
        attachments = [
            {
                "id": ref,
                "filename": name if name.isascii() else f"{ref}.{name.rpartition('.')[2]}",
                "size": size,
                "url": f"{self.url}/attachments/{ref}?ex=1&hm=signed",
                "proxy_url": "",
            }
            | ({} if name.isascii() else {"title": name.rpartition(".")[0]})
            for ref, name, size in files
        ]
        return {
            "id": str(self.next_id()),
            "type": 0,
            "guild_id": self.guild,
            "channel_id": thread or chat,
            "author": author,
            "content": text,
            "attachments": attachments,
            "embeds": [],
            "mentions": [],
            "mention_roles": [],
        }
