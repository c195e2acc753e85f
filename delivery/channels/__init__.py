"""The chat platforms. A new one is one module, and one line here."""

from delivery.channels.protocol import Transport
from delivery.channels.telegram import Telegram

TRANSPORTS: dict[str, type[Transport]] = {transport.kind: transport for transport in (Telegram,)}
