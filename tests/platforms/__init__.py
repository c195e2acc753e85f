"""Loopback stand-ins for the chat platforms. Each rejects what its platform is documented to reject."""

from tests.platforms.standin import Fault, File, Text
from tests.platforms.telegram import TelegramServer

SERVERS = {server.kind: server for server in (TelegramServer,)}

__all__ = ["SERVERS", "Fault", "File", "TelegramServer", "Text"]
