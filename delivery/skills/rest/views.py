"""`POST /api/documents/<command>` for every command, and the two short ways to create and to read."""

import json
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from django.views.decorators.debug import sensitive_variables
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from artifacts.documents.commands.arguments import (
    INVALID,
    Argument,
    File,
    FileList,
    OutputFolder,
    Text,
    checked,
)
from artifacts.documents.commands.call import DISK_FULL, naming
from artifacts.documents.commands.output import WITHHELD
from artifacts.documents.commands.password_arguments import Password
from artifacts.documents.commands.registry import Command
from artifacts.documents.errors import InputError
from artifacts.documents.formats.reading import can_extract
from artifacts.http.errors import ApiError
from artifacts.http.lookup import acting_agent, requested_artifact
from artifacts.models import Artifact
from artifacts.system.names import showable
from artifacts.system.refusal import Cause, Refusal
from delivery.models import Turn, profile_of
from delivery.outbound.destinations import named_turn
from delivery.skills.rest.document_jobs import ask
from delivery.skills.rest.job_files import ChatFiles
from delivery.skills.rest.openapi import DEFAULTS, MAX_TEXT_CHARS, CommandSchema
from delivery.skills.rest.orders import Order
from delivery.workspaces.chat_fence import ChatFence
from previews.errors import STATUS
from previews.views import as_api_errors

_STATUS: dict[str, int] = {**STATUS, INVALID: 400, Cause.TOO_LARGE: 413, DISK_FULL: 503}  # type: ignore[dict-item]
# Any other failure lies in what the request says or names.
_BAD_INPUT = 422
_AGENT = Argument("agent", Text("The agent that it is for"), True, None)
_TURN = Argument(
    "turn", Text("The turn that it is for. Names are those of its chat's workspace"), False, None
)


class _Route(APIView):
    schema = CommandSchema()
    command_name = operation_id = description = ""

    @cached_property
    def command(self) -> Command:
        return Command(self.command_name)

    @property
    def success(self) -> int:
        # `edit` always writes, to one or the other of its outputs.
        outputs = self.command.outputs
        return 201 if len(outputs) > 1 or any(output.is_required for output in outputs) else 200

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        # Django leaves these out of any error report that an operator turns on.
        request._request.sensitive_post_parameters = "__ALL__"  # type: ignore[attr-defined]
        super().initial(request, *args, **kwargs)
        if any(request.query_params.get(name) for name in ("password", "protect")):
            raise InputError("password: proxies log an address, so POST it in the JSON body.", INVALID)

    @sensitive_variables()
    def dispatch(self, *args: Any, **kwargs: Any) -> Any:
        return super().dispatch(*args, **kwargs)

    def handle_exception(self, error: Exception) -> Response:
        if isinstance(error, InputError):
            error = ApiError(_STATUS.get(error.code, _BAD_INPUT), str(error.code), showable(error.message))
        return super().handle_exception(error)

    def checked(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """Before it takes a worker. What is returned is still JSON."""
        values = self.command.with_defaults(values, DEFAULTS)
        if getattr(self.command.checked(values), "max_chars", 0) > MAX_TEXT_CHARS:
            raise InputError(f"max_chars: it may be {MAX_TEXT_CHARS:,} at most.", INVALID)
        return values

    def answer(self, order: Order, artifact: Artifact | None = None) -> Response:
        with as_api_errors():
            answer = ask(order, artifact)
        is_withheld = answer.get("code") == WITHHELD
        if "error" in answer and not is_withheld:
            raise InputError(answer["error"], answer["code"])
        return Response(
            answer, _BAD_INPUT if is_withheld else self.success, headers={"Cache-Control": "no-store"}
        )


class CommandView(_Route):
    @property
    def fields(self) -> list[Argument]:
        return [_AGENT, _TURN, *self.command.arguments]

    def values(self, body: dict[str, Any]) -> dict[str, Any]:
        return body

    def post(self, request: Request) -> Response:
        values = self.values(_object(request.data))
        chat = checked([_AGENT, _TURN], {name: values.pop(name, None) for name in ("agent", "turn")})
        values = self.checked(values)
        agent = acting_agent(request, chat["agent"])
        turn = named_turn(agent.turns.all(), chat.get("turn"))
        files, outputs = ChatFiles(agent, turn), []
        for name, kind, is_required, _ in self.command.arguments:
            if isinstance(kind, File | FileList) and is_required:
                named = kind.checked(values[name])
                for file in [named] if isinstance(named, str) else named:
                    with _as_absent(), naming(file):
                        files.open(file).stream.close()
        for name, kind, *_ in self.command.outputs:
            if values.get(name) not in (None, ""):
                values[name] = unicodedata.normalize("NFC", str(values[name]).strip())
                outputs.append(values[name])
                files.make_folder()
                if not isinstance(kind, OutputFolder):
                    with naming(values[name]):
                        files.check_output(values[name])
        return self.answer(
            Order(self.command_name, values, agent.pk, str(turn.pk) if turn else None, outputs)
        )


class DocumentsView(CommandView):
    command_name, operation_id = "create", "documents_create"
    description = (
        "As `/api/documents/create`, with `name` for `out`. Fields that it does not know are passed over."
    )

    @property
    def fields(self) -> list[Argument]:
        return [each._replace(name="name") if each.name == "out" else each for each in super().fields]

    def values(self, body: dict[str, Any]) -> dict[str, Any]:
        values = {name: body.get(name) for name, *_ in self.fields if name != "format"}
        values["source_format"] = values["source_format"] or None
        checked(self.fields, values)
        values["out"] = values.pop("name")
        return values


class TextView(_Route):
    command_name, operation_id = "extract", "files_text"
    description = (
        "The text of an archived document, as `duduclaw-office extract` prints it. POST takes a password."
    )

    @property
    def optional(self) -> list[Argument]:
        return [each for each in self.command.arguments if not each.is_required and each not in self.body]

    @property
    def body(self) -> list[Argument]:
        """What a POST has besides the query of a GET."""
        return [each for each in self.command.arguments if isinstance(each.kind, Password)]

    @property
    def fields(self) -> list[Argument]:
        agent = Argument("agent", Text("Absent: the shared archive"), False, None)
        turn = _TURN._replace(kind=Text("Only what this turn's chat may see is read"))
        return [agent, Argument("name", Text("The archive name"), True, None), turn, *self.optional]

    def get(self, request: Request) -> Response:
        return self._text(request, {})

    def post(self, request: Request) -> Response:
        checked(self.body, body := _object(request.data))
        return self._text(request, body)

    def _text(self, request: Request, body: dict[str, Any]) -> Response:
        query = request.query_params
        turn = named_turn(Turn.objects.visible_to(request.user), query.get("turn"))
        artifact = requested_artifact(request, only_reads=True)
        if turn and not ChatFence(turn.agent, turn.chat_key, profile_of(turn.agent)).admits(artifact):
            raise Refusal(Cause.OTHER_CHAT)
        if artifact.pruned_at is not None:
            raise ApiError(404, "pruned", f"The file was pruned on {artifact.pruned_at:%Y-%m-%d}.")
        if not can_extract(artifact.display_name):
            raise ApiError(415, "unsupported_type", "Only office files, PDFs, pictures and text have a text.")
        # A copy that is missing or was tampered with is answered as on the other routes, and takes no worker.
        artifact.open().stream.close()
        options = {name: query.get(name) or None for name, *_ in self.optional}
        values = self.checked({"file": artifact.display_name, **options, **body})
        return self.answer(Order(self.command_name, values, artifact.agent_id), artifact)


def _object(body: object) -> dict[str, Any]:
    if not isinstance(body, dict):
        raise InputError("The body must be a JSON object.", INVALID)
    try:
        json.dumps(body, ensure_ascii=False).encode()
    except (UnicodeError, RecursionError) as error:
        raise InputError("The body holds half a surrogate pair, or nests too deeply.", INVALID) from error
    return dict(body)


@contextmanager
def _as_absent() -> Iterator[None]:
    """The file that a request is about is a 404 if it is not there for this chat, as on every other route."""
    try:
        yield
    except InputError as error:
        if error.code in (Cause.NOT_FOUND, Cause.OTHER_CHAT):
            raise ApiError(404, str(error.code), showable(error.message)) from error
        raise
