"""The chat platforms. A new one is one module, and one entry here."""

from delivery.channels.discord import Discord
from delivery.channels.feishu import Feishu
from delivery.channels.line import Line
from delivery.channels.platform import Platform
from delivery.channels.slack import Slack
from delivery.channels.telegram import Telegram
from delivery.channels.whatsapp import WhatsApp

TRANSPORTS: dict[str, type[Platform]] = {
    transport.kind: transport for transport in (Telegram, Slack, Discord, Line, WhatsApp, Feishu)
}
