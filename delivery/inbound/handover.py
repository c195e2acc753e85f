"""Makes a turn of one stored message: checks its sender, looks up the names, and downloads its files."""

import tempfile
from contextlib import ExitStack
from typing import BinaryIO

from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext as _

from artifacts.store.inspection import picture_type
from artifacts.system.names import showable
from artifacts.system.refusal import Cause, Refusal
from delivery.channels.incoming import PHOTO, Attachment, Message, with_extension
from delivery.channels.platform import Platform
from delivery.channels.protocol import SendError, Verdict
from delivery.models import Channel, Chat, Event, Stage, Stranger, Turn, language_of
from delivery.models.events import admits
from delivery.outbound import replies
from delivery.turns.intake import Attached, receive
from delivery.workspaces.erased_chats import unless_erased

DOWNLOAD_SECONDS = 400
"""For all the files of a message, within a job's time limit."""
_FILE_SECONDS = 120
_NAME_SECONDS = 5


def hand_over(event: Event, *, last_try: bool) -> None:
    """Raises `SendError` for a download that is worth another try; on the last, reports the file instead."""
    channel, message = event.channel, Message.from_json(event.content)
    if not admits(channel, message.sender):
        _turn_away(channel, message)
        return
    if message.is_empty:
        # Its sender was allowed only after it had been stored without its words.
        return
    message = channel.transport(_NAME_SECONDS).named(message)
    with ExitStack() as files:
        attached = []
        for attachment in message.attachments:
            platform = channel.transport(min(_FILE_SECONDS, DOWNLOAD_SECONDS / len(message.attachments)))
            into = files.enter_context(tempfile.TemporaryFile())
            content = _download(platform, attachment, into, last_try)
            attached.append(Attached(_name_for(attachment, content), content))
        if (chat := _chat(event, message)) is None:
            return
        with unless_erased(chat.pk):
            receive(
                chat,
                _thread(message),
                message.text,
                message.sender,
                attached,
                idempotency_key=_key(event),
                sender_name=message.sender_name,
            )


def apologise(event: Event) -> None:
    """For a message that could not be handed over at all."""
    message = Message.from_json(event.content)
    if message.is_empty or not admits(event.channel, message.sender):
        return
    with translation.override(language_of(event.channel.agent_id)):
        words = _("⚠️ Your message did not reach the agent because of a fault here. Please send it again.")
    if (chat := _chat(event, message)) is not None:
        with unless_erased(chat.pk):
            replies.say(chat, _thread(message), words, idempotency_key=f"{_key(event)}:lost")


def record_without_files(event: Event) -> None:
    """Make a queued turn of the message as it is, asking the platform nothing and waking no worker."""
    message = Message.from_json(event.content)
    if message.is_empty or not admits(event.channel, message.sender):
        return
    turn, _is_new = Turn.objects.get_or_create(
        agent=event.channel.agent,
        idempotency_key=_key(event),
        defaults={
            "chat": _chat(event, message),
            "thread": _thread(message),
            "text": message.text.encode(errors="replace").decode(),
            "sender": showable(message.sender)[:255],
            "sender_name": showable(message.sender_name)[:255],
            "received_at": event.received_at,
            "stage": Stage.ARRIVING,
        },
    )
    if turn.stage == Stage.ARRIVING:
        turn.change(stage=Stage.QUEUED)


def _key(event: Event) -> str:
    return f"{event.channel_id}:{event.digest}"


def _turn_away(channel: Channel, message: Message) -> None:
    # In a busy group, looking the same people up at each message would use up the bot's rate limit.
    if not channel.strangers.filter(sender=showable(message.sender)).exclude(name="").exists():
        message = channel.transport(_NAME_SECONDS).named(message)
    Stranger.objects.turn_away(channel, message)


def _download(
    platform: Platform, attachment: Attachment, into: BinaryIO, last_try: bool
) -> BinaryIO | Refusal:
    try:
        platform.download(attachment, into)
    except Refusal as refusal:
        return refusal
    except SendError as error:
        if error.verdict is Verdict.RETRY and not last_try:
            raise
        return Refusal(Cause.DOWNLOAD_FAILED, error.detail)
    into.seek(0)
    return into


def _name_for(attachment: Attachment, content: BinaryIO | Refusal) -> str:
    """A picture that came with no name, or with no extension, is named for what it is."""
    if isinstance(content, Refusal) or (attachment.name != PHOTO and "." in attachment.name):
        return attachment.name
    return with_extension(attachment.name, picture_type(content))


@transaction.atomic
def _chat(event: Event, message: Message) -> Chat | None:
    """None if the chat was erased meanwhile, and the message with it."""
    if not Event.objects.select_for_update().filter(pk=event.pk).waiting().exists():
        return None
    return Chat.objects.at(event.channel.agent, event.channel, event.chat, showable(message.chat_name))


def _thread(message: Message) -> str:
    return showable(message.thread)[:255]
