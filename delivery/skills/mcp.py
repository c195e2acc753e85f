"""`duduclaw-office mcp`: the commands as MCP tools over standard input and output, for a model with no shell."""

import asyncio
import base64
import logging
import os
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.session import ServerSession
from mcp.server.stdio import stdio_server

from artifacts.documents.commands.arguments import INVALID, Argument, Choice, checked
from artifacts.documents.commands.call import Files, error_line
from artifacts.documents.commands.registry import COMMANDS, Command
from artifacts.documents.commands.schemas import arguments_schema
from artifacts.documents.errors import InputError, Problem
from artifacts.documents.office import Office
from artifacts.documents.progress import Progress, listening
from artifacts.system.fence import Fence
from artifacts.system.workspace_fence import fence_around
from delivery.skills.fenced_files import FencedFiles
from delivery.skills.own_office import OwnOffice

# A model's context holds far less than a shell's pipe.
DEFAULTS = {"max_chars": 100_000}
INSTRUCTIONS = (
    "Makes, reads and changes Word, Excel, PowerPoint and PDF files in the working directory. Name a file by its "
    "relative or absolute path. Call `read_skill` before `create`. A tool that writes a file ends with a 📎DELIVER: "
    "line. End your reply with that line, unchanged, or the user will not get the file. A file with an error has no "
    "such line: mend it first."
)
_READ_SKILL = "read_skill"
_SKILL = [Argument("name", Choice("The format", "docx", "xlsx", "pptx", "pdf"), True, None)]
_ABOUT_SKILLS = (
    "How to write a good source for `create`, with examples; read it first for slides, charts and formulas. "
    "Its shell commands are these tools."
)

logger = logging.getLogger(__name__)


class Tools:
    def __init__(self, files: Callable[[], Files], office: Office) -> None:
        self._files, self._office = files, office
        self._commands = {name: Command(name) for name in COMMANDS}

    def listed(self) -> list[types.Tool]:
        return [
            _tool(_READ_SKILL, _ABOUT_SKILLS, _SKILL, writes=False),
            *(
                _tool(name, command.description, command.arguments, writes=bool(command.outputs))
                for name, command in self._commands.items()
            ),
        ]

    def call(self, name: str, values: Mapping[str, Any]) -> types.CallToolResult:
        try:
            return self._answer(name, values)
        except InputError as error:
            return _result(error_line(error), is_error=True)
        except Exception:
            logger.exception("The tool %s broke", name)
            broke = InputError("The tool failed at the document; its log says why.", Problem.UNAVAILABLE)
            return _result(error_line(broke), is_error=True)

    def _answer(self, name: str, values: Mapping[str, Any]) -> types.CallToolResult:
        if name == _READ_SKILL:
            skill = Path(__file__).parent / checked(_SKILL, values)["name"] / "SKILL.md"
            return _result(skill.read_text(encoding="utf-8"))
        if (command := self._commands.get(name)) is None:
            raise InputError(f"There is no tool {name}; there are {', '.join(COMMANDS)}.", INVALID)
        result = command.run(command.with_defaults(values, DEFAULTS), self._files(), self._office)
        text = result.without_pictures().shown_as(values.get("format"))
        return _result(text, result.pictures, is_error=bool(result.failure))


def _tool(name: str, description: str, arguments: Sequence[Argument], *, writes: bool) -> types.Tool:
    hints = types.ToolAnnotations(read_only_hint=not writes, open_world_hint=False)
    schema = arguments_schema(arguments, DEFAULTS)
    return types.Tool(name=name, description=description, input_schema=schema, annotations=hints)


def _result(text: str, pictures: Sequence[bytes] = (), *, is_error: bool = False) -> types.CallToolResult:
    images = (
        types.ImageContent(data=base64.b64encode(png).decode(), mime_type="image/png") for png in pictures
    )
    # A name from the disk can hold bytes that are not UTF-8.
    text = text.encode(errors="replace").decode()
    return types.CallToolResult(content=[types.TextContent(text=text), *images], is_error=is_error)


def serve(root: Path, read: Sequence[Path] = (), write: Sequence[Path] = ()) -> None:
    """Until standard input ends. All calls share one LibreOffice, which starts when one first needs it."""
    root = Path(os.path.abspath(root))
    read, write = ([Path(os.path.abspath(path)) for path in paths] for paths in (read, write))
    readable, writable = fence_around(root, *read, *write), Fence(root, *write)
    # One call at a time, since PDFium has no threads; beside the loop, so that the server still answers pings.
    with OwnOffice() as office, ThreadPoolExecutor(1) as thread:
        asyncio.run(_listen(Tools(lambda: FencedFiles(root, readable, writable), office), thread))


class _Notifier:
    """Sends the progress of one call, if its client asked for that, and stops a call that was cancelled."""

    def __init__(self, session: ServerSession, loop: asyncio.AbstractEventLoop) -> None:
        self._session, self._loop = session, loop
        self.is_abandoned = False
        self._task, self._before, self._sent = "", 0, -1

    def __call__(self, progress: Progress) -> None:
        if self.is_abandoned:
            raise InputError("The call was cancelled.", Problem.UNAVAILABLE)
        # The protocol's number only ever rises, so a further task counts on from the last.
        if progress.task != self._task or self._before + progress.done < self._sent:
            self._task, self._before = progress.task, self._sent + 1
        if (done := self._before + progress.done) > self._sent:
            self._sent = done
            report = self._session.report_progress(done, self._before + progress.total, str(progress))
            asyncio.run_coroutine_threadsafe(report, self._loop)


async def _listen(tools: Tools, thread: ThreadPoolExecutor) -> None:
    async def list_tools(context: object, params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=tools.listed())

    async def call_tool(context: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        notifier = _Notifier(context.session, asyncio.get_running_loop())

        def call() -> types.CallToolResult:
            with listening(notifier):
                return tools.call(params.name, params.arguments or {})

        try:
            return await asyncio.wrap_future(thread.submit(call))
        finally:
            notifier.is_abandoned = True

    server: Server[Any] = Server(
        "duduclaw-office", instructions=INSTRUCTIONS, on_list_tools=list_tools, on_call_tool=call_tool
    )
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())
