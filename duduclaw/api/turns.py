"""Turns a user's message into prompts, for a caller that runs the agent itself."""

import hashlib
from typing import Any

from django.urls import path
from django.utils import translation
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from artifacts.http.errors import ApiError, not_found, responses
from artifacts.http.fields import ExactText
from artifacts.http.lookup import validated_with_files
from artifacts.http.parsing import BoundedJSONParser, BoundedMultiPartParser
from delivery.models import Turn, language_of
from delivery.outbound.destinations import OPTIONAL, DestinationFields, destination
from delivery.outbound.replies import MAX_TEXT_MIB, Rejected
from delivery.turns.intake import Attached, hand_over
from delivery.turns.prompts import brief
from delivery.workspaces.erased_chats import unless_erased
from duduclaw.api.serializers import FileSerializer

_KEY_HEADER = "Idempotency-Key"


class NewTurnSerializer(DestinationFields):
    text = ExactText()
    sender = serializers.CharField(**OPTIONAL, max_length=255, help_text="Who wrote it. Absent: the caller.")


class NewTurnWithFilesSerializer(NewTurnSerializer):
    text = ExactText(default="")
    files = serializers.ListField(child=serializers.FileField(allow_empty_file=True), required=False)


class RefusedSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    reason = serializers.CharField(help_text="A sentence, in the agent's language.")
    code = serializers.CharField(source="cause", help_text="The reason as a slug.")


class TurnSerializer(serializers.Serializer[Any]):
    id = serializers.UUIDField(help_text="Name it as `turn` in the reply.")
    system_prompt = serializers.CharField(help_text="The same from turn to turn.")
    prompt = serializers.CharField()
    directory = serializers.CharField(help_text="The chat's workspace, where the turn saves its files.")
    skills = serializers.ListField(
        child=serializers.CharField(), help_text="Those whose text is in `prompt`."
    )
    attachments = FileSerializer(many=True)
    refused = RefusedSerializer(many=True)


class TurnsView(APIView):
    parser_classes = (BoundedJSONParser, BoundedMultiPartParser)

    @extend_schema(
        operation_id="turns_create",
        parameters=[
            OpenApiParameter(_KEY_HEADER, str, "header", description="A repeat gives the same turn.")
        ],
        request={"application/json": NewTurnSerializer, "multipart/form-data": NewTurnWithFilesSerializer},
        responses=responses({201: TurnSerializer}, 404, 422),
    )
    def post(self, request: Request) -> Response:
        """Archives the attachments, chooses the skills and writes the prompts. It runs no agent."""
        data = validated_with_files(request, NewTurnSerializer, NewTurnWithFilesSerializer)
        if len(data["text"].encode()) > MAX_TEXT_MIB * 2**20:
            raise ApiError(413, "too_large", f"The text is larger than the limit of {MAX_TEXT_MIB} MiB.")
        to = destination(request, data)
        asked = Turn(agent=to.agent, chat=to.chat, thread=to.thread, task=to.task, text=data["text"])
        asked.round = to.task.open_round() if to.task else None
        asked.sender = data.get("sender") or str(request.user)
        if key := request.headers.get(_KEY_HEADER):
            # A digest, so that no caller's key is ever that of a platform's message.
            asked.idempotency_key = f"api-{hashlib.sha256(key.encode()).hexdigest()}"
        try:
            with unless_erased(asked.chat_id, not_found("chat")):
                turn = hand_over(asked, [Attached(file.name, file.file) for file in data.get("files", ())])
                briefing = brief(turn)
        except Rejected as rejection:
            raise ApiError(rejection.status, rejection.code, str(rejection)) from rejection
        answer = TurnSerializer({"id": turn.pk, **vars(briefing)}, context={"request": request})
        with translation.override(language_of(turn.agent_id)):
            return Response(answer.data, 201)


urlpatterns = [path("api/turns", TurnsView.as_view(), name="turns")]
