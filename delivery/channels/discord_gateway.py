"""Discord's messages, which come only over its Gateway. Needs discord.py, the `discord` extra."""

import asyncio
import logging
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import PurePath
from typing import Any

import discord
import yarl
from discord.gateway import DiscordWebSocket
from discord.http import Route

from delivery.channels.incoming import Attachment, Ear, Message

logger = logging.getLogger(__name__)
_addresses = threading.local()


class _PerThread:
    """discord.py keeps its two addresses on classes. Each channel has its own, and a thread to itself."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        return getattr(_addresses, self.name)


Route.BASE = _PerThread("api")  # type: ignore[assignment]
DiscordWebSocket.DEFAULT_GATEWAY = _PerThread("gateway")  # type: ignore[assignment]
discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False


def listen(api: str, gateway: str, token: str, ear: Ear) -> None:
    """discord.py resumes a broken connection by itself."""
    _addresses.api = api
    _addresses.gateway = yarl.URL(gateway)
    try:
        asyncio.run(_run(token, ear, content=True))
    except discord.PrivilegedIntentsRequired:
        logger.warning("Without the Message Content intent, the bot hears only direct messages and mentions.")
        asyncio.run(_run(token, ear, content=False))


async def _run(token: str, ear: Ear, *, content: bool) -> None:
    intents = discord.Intents(guilds=True, messages=True, message_content=content)
    # `keep` blocks, which the heartbeat must not wait for; one worker keeps the order.
    with ThreadPoolExecutor(max_workers=1) as worker:
        async with discord.Client(intents=intents, max_messages=None) as client:

            @client.event
            async def on_connect() -> None:
                await asyncio.wrap_future(worker.submit(ear.connected))

            @client.event
            async def on_resumed() -> None:
                await on_connect()

            @client.event
            async def on_disconnect() -> None:
                await asyncio.wrap_future(worker.submit(ear.interrupted, "connection lost; reconnecting"))

            @client.event
            async def on_message(message: discord.Message) -> None:
                if not message.author.bot and not message.is_system():
                    await asyncio.wrap_future(worker.submit(ear.keep, _message(message)))

            session = asyncio.create_task(client.start(token))
            while not session.done() and not ear.stop.is_set():
                await asyncio.wait([session], timeout=0.25)
            if session.done():
                session.result()
            session.cancel()


def _message(message: discord.Message) -> Message:
    channel = message.channel
    chat = channel.parent if isinstance(channel, discord.Thread) else channel
    forwarded = message.message_snapshots
    files = [*message.attachments, *(file for original in forwarded for file in original.attachments)]
    return Message(
        id=str(message.id),
        chat=str(getattr(channel, "parent_id", channel.id)),
        chat_name=getattr(chat, "name", "") if message.guild else message.author.display_name,
        thread="" if chat is channel else str(channel.id),
        sender=str(message.author.id),
        sender_name=message.author.display_name,
        text="\n".join([message.clean_content, *(original.content for original in forwarded)]).strip(),
        attachments=tuple(Attachment(_real_name(file), file.url, file.size) for file in files),
    )


def _real_name(file: discord.Attachment) -> str:
    """Discord strips a name that is not ASCII, and keeps the original, less its extension, as the title."""
    if not file.title:
        return file.filename
    extension = PurePath(file.filename).suffix
    return file.title.removesuffix(extension) + extension
