"""`POST /api/documents` and `GET /api/files/text`."""

import unicodedata
from pathlib import Path
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from artifacts.documents.commands.create import SourceFormat, output_of
from artifacts.documents.errors import InputError
from artifacts.documents.findings import Severity
from artifacts.documents.formats.reading import can_extract
from artifacts.http.errors import ApiError, responses
from artifacts.http.fields import ExactText
from artifacts.http.lookup import FileQuery, acting_agent, requested_artifact, validated
from artifacts.models import Artifact
from artifacts.system import disk_space
from artifacts.system.fence import MAX_PATH_BYTES
from artifacts.system.names import MAX_NAME_BYTES, showable
from artifacts.system.refusal import Cause, Refusal
from delivery.models import Turn, profile_of
from delivery.outbound.destinations import OPTIONAL, named_turn
from delivery.skills.rest.document_jobs import ask
from delivery.skills.rest.job_files import OrderFiles
from delivery.skills.rest.orders import Answer, Create, Extract
from delivery.workspaces.chat_fence import ChatFence
from previews.errors import STATUS
from previews.views import as_api_errors

MAX_TEXT_CHARS = 1_000_000
_MAX_OPTION_CHARS = 255
# Any other failure lies in what the source says or names.
_BAD_SOURCE = 422
_STATUS: dict[str, int] = {**STATUS, Cause.TOO_LARGE: 413, disk_space.CODE: 503}  # type: ignore[dict-item]
_ERRORS = (404, *STATUS.values())
_OPTION: dict[str, Any] = {"required": False, "allow_null": True}
_WORDS: dict[str, Any] = _OPTION | {"allow_blank": True, "max_length": _MAX_OPTION_CHARS}


class NewDocumentSerializer(serializers.Serializer[Any]):
    agent = serializers.CharField()
    turn = serializers.CharField(
        **OPTIONAL, help_text="The turn that it is for, in whose workspace it is made."
    )
    name = serializers.CharField(
        max_length=MAX_PATH_BYTES,
        help_text="Such as report.docx or q3/budget.xlsx: its extension is its format.",
    )
    source = ExactText(help_text="Markdown, or for xlsx also CSV or a JSON spec.")  # type: ignore[assignment]
    source_format = serializers.ChoiceField(
        [format.value for format in SourceFormat], **_OPTION, help_text="Absent: told from the source."
    )
    lang = serializers.CharField(**_WORDS, help_text="Such as zh-TW or ja. Absent: told from the source.")
    title = serializers.CharField(**_WORDS, help_text="Absent: the source's own.")
    template = serializers.CharField(
        **_WORDS | {"max_length": MAX_PATH_BYTES}, help_text="The path of a docx or pptx inside the fence."
    )
    toc = serializers.BooleanField(default=False, help_text="Add contents, or an agenda slide.")
    decimal = serializers.RegexField(r"^[.,]$", **_OPTION, help_text="The decimal mark of cells like 1.234.")

    def validate_name(self, name: str) -> str:
        if showable(name) != name or "📎" in name:
            raise serializers.ValidationError("A marker line could not hold this name.")
        name = unicodedata.normalize("NFC", name)
        if any(len(part.encode()) > MAX_NAME_BYTES for part in name.split("/")):
            raise serializers.ValidationError(f"A name has at most {MAX_NAME_BYTES} bytes.")
        return name


class FindingSerializer(serializers.Serializer[Any]):
    code = serializers.CharField()
    message = serializers.CharField()
    where = serializers.CharField(allow_blank=True, help_text="Such as slide 3, Budget!B7 or line 12.")
    severity = serializers.ChoiceField([severity.value for severity in Severity])


class DocumentSerializer(serializers.Serializer[Any]):
    path = serializers.CharField(
        help_text="With no `turn` it may not be `name`, which another file can hold."
    )
    marker = serializers.CharField(help_text="The line that delivers it, for the text of a reply.")
    findings = FindingSerializer(many=True)


class TextQuery(FileQuery):
    turn = serializers.CharField(**OPTIONAL, help_text="Only what this turn's chat may see is read.")
    pages = serializers.CharField(required=False, help_text="Pages or slides, such as 1-3,7.")
    sheet = serializers.CharField(required=False, help_text="One sheet, by name or number.")
    max_chars = serializers.IntegerField(default=MAX_TEXT_CHARS, min_value=1, max_value=MAX_TEXT_CHARS)


class TextSerializer(serializers.Serializer[Any]):
    text = serializers.CharField(allow_blank=True, help_text="Markdown, followed by any warnings.")
    truncated = serializers.BooleanField()


class DocumentsView(APIView):
    @extend_schema(
        operation_id="documents_create",
        request=NewDocumentSerializer,
        responses=responses({201: DocumentSerializer}, *_ERRORS),
    )
    def post(self, request: Request) -> Response:
        """Makes a docx, xlsx, pptx or pdf in the turn's workspace. A reply with its marker then sends it."""
        options = dict(validated(NewDocumentSerializer, request.data))
        agent = acting_agent(request, options.pop("agent"))
        turn = named_turn(agent.turns.all(), options.pop("turn", None))
        name, source = options.pop("name"), options.pop("source")
        try:
            files = OrderFiles(agent, turn)
            files.make_folder()
            files.locate(name)
            output_of(Path(name))
        except Refusal as refusal:
            raise _failed(refusal.cause, f"name: {refusal}") from refusal
        except InputError as error:
            raise _failed(error.code, error.message) from error
        return Response(
            _granted(Create(agent.pk, str(turn.pk) if turn else None, name, source, options)), 201
        )


class TextView(APIView):
    @extend_schema(
        operation_id="files_text",
        parameters=[TextQuery],
        responses=responses({200: TextSerializer}, *_ERRORS),
    )
    def get(self, request: Request) -> Response:
        """The text of an archived document, as `duduclaw-office extract` prints it."""
        query = validated(TextQuery, request.query_params)
        turn = named_turn(Turn.objects.visible_to(request.user), query.get("turn"))
        artifact = requested_artifact(request)
        if turn and not ChatFence(turn.agent, turn.chat_key, profile_of(turn.agent)).admits(artifact):
            raise Refusal(Cause.OTHER_CHAT)
        if artifact.pruned_at is not None:
            raise ApiError(404, "pruned", f"The file was pruned on {artifact.pruned_at:%Y-%m-%d}.")
        if not can_extract(artifact.display_name):
            raise ApiError(415, "unsupported_type", "Only office files, PDFs and plain text have a text.")
        # A copy that is missing or was tampered with is answered as on the other routes, and takes no worker.
        artifact.open().stream.close()
        order = Extract(artifact.display_name, query["max_chars"], query.get("pages"), query.get("sheet"))
        return Response(_granted(order, artifact), headers={"Cache-Control": "no-store"})


def _granted(order: Create | Extract, artifact: Artifact | None = None) -> Answer:
    with as_api_errors():
        answer = ask(order, artifact)
    if "error" in answer:
        raise _failed(answer["code"], answer["error"])
    return answer


def _failed(code: str, message: str) -> ApiError:
    return ApiError(_STATUS.get(code, _BAD_SOURCE), str(code), showable(message))
