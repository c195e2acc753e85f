"""Loopback stand-ins for the chat platforms. Each rejects what its platform is documented to reject."""

from tests.platforms.discord import DiscordServer
from tests.platforms.feishu import FeishuServer
from tests.platforms.line import LineServer
from tests.platforms.slack import SlackServer
from tests.platforms.standin import Fault, File, Text
from tests.platforms.telegram import TelegramServer
from tests.platforms.whatsapp import WhatsAppServer

SERVERS = {
    server.kind: server
    for server in (TelegramServer, SlackServer, DiscordServer, LineServer, WhatsAppServer, FeishuServer)
}

__all__ = [
    "SERVERS",
    "DiscordServer",
    "Fault",
    "FeishuServer",
    "File",
    "LineServer",
    "SlackServer",
    "TelegramServer",
    "Text",
    "WhatsAppServer",
]
