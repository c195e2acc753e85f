"""Reads from a request whose reply or turn it is, and which chat, thread and task it belongs to."""

import uuid
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers
from rest_framework.request import Request

from artifacts.http.errors import ApiError, not_found
from artifacts.http.lookup import acting_agent, named_task
from artifacts.models import Agent, Task
from artifacts.models.tasks import MAX_TASK_ID_CHARS, validate_task_id
from delivery.models import WEB, Chat, Turn

OPTIONAL: dict[str, Any] = {"required": False, "allow_null": True, "allow_blank": True}


class DestinationFields(serializers.Serializer[Any]):
    agent = serializers.CharField()
    channel = serializers.CharField(**OPTIONAL, help_text="Absent: the built-in `web` channel.")
    chat = serializers.CharField(**OPTIONAL, max_length=255, help_text="The platform's id for the chat.")
    thread = serializers.CharField(**OPTIONAL, max_length=255)
    task_id = serializers.CharField(**OPTIONAL, max_length=MAX_TASK_ID_CHARS, validators=[validate_task_id])


@dataclass(frozen=True)
class Destination:
    agent: Agent
    chat: Chat | None
    thread: str
    task: Task | None


def destination(request: Request, data: Mapping[str, Any]) -> Destination:
    """`data` has passed `DestinationFields`."""
    agent = acting_agent(request, data["agent"])
    channel = None
    if (channel_id := data.get("channel") or WEB) != WEB:
        channel = agent.channels.filter(pk=channel_id).first()
        if channel is None:
            raise not_found("channel")
        if not data.get("chat"):
            raise ApiError(400, "invalid", "chat: This field is required with a channel.")
    task = named_task(agent, data.get("task_id"))
    chat = Chat.objects.at(agent, channel, data["chat"]) if data.get("chat") else None
    return Destination(agent, chat, data.get("thread") or "", task)


def named_turn(turns: QuerySet[Turn], given: str | None) -> Turn | None:
    """None if the request names none. One that is not among `turns` is 404."""
    if not given:
        return None
    if turn := turns.select_related("chat").filter(pk=as_uuid(given, "turn")).first():
        return turn
    raise not_found("turn")


def as_uuid(text: str, of: str) -> uuid.UUID:
    try:
        return uuid.UUID(text)
    except ValueError:
        raise not_found(of) from None
