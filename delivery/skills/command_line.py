"""The commands as a command line: their options and help, and what is printed."""

import argparse
import re
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

from artifacts.documents.commands import arguments as kinds
from artifacts.documents.commands.call import error_line, naming
from artifacts.documents.commands.naming_errors import named
from artifacts.documents.commands.password_arguments import Password, Passwords
from artifacts.documents.commands.registry import COMMANDS, Command
from artifacts.documents.errors import EXPECTED, InputError
from artifacts.documents.progress import Progress, listening
from delivery.skills.local_files import MAX_DOCUMENT_MIB, LocalFiles
from delivery.skills.own_office import OwnOffice

FAULTY, BAD_INPUT = 1, 2
MAX_ARGUMENT_MIB = 32
# Each line ends up in a model's context.
QUIET_SECONDS, SECONDS_BETWEEN_LINES = 5, 15
_MCP = "Offer these commands as MCP tools, over standard input and output."


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        # A word that it cannot place may be a password, so only the names of options are repeated.
        message = re.sub(r"(?s)(ambiguous option: [^=]*)=.*(?= could match)", r"\1", message)
        message = re.sub(
            r"(?s)(invalid choice|ignored explicit argument).*?( \(choose from.*)?$", r"\1\2", message
        )
        raise InputError(f"{message} (see `{self.prog} --help`)", kinds.INVALID)

    def parsed(self, argv: Sequence[str]) -> argparse.Namespace:
        given, rest = self.parse_known_args(argv)
        if rest:
            shown = [word.partition("=")[0] if word.startswith("--") else "…" for word in rest]
            advice = "; put a value that has spaces in quotes" * (shown[0] == "…")
            self.error(f"unrecognized arguments: {' '.join(shown)}{advice}")
        return given


class _ProgressLines:
    """On standard error, and only for work that takes long."""

    def __init__(self) -> None:
        self._due = time.monotonic() + QUIET_SECONDS

    def __call__(self, progress: Progress) -> None:
        if time.monotonic() >= self._due and progress.done < progress.total:
            self._due = time.monotonic() + SECONDS_BETWEEN_LINES
            print(progress, file=sys.stderr, flush=True)


def run(program: str, argv: Sequence[str]) -> int:
    """The exit status."""
    name = argv[0] if argv else ""
    try:
        if name in COMMANDS:
            return _run_command(f"{program} {name}", Command(name), argv[1:])
        if name != "mcp":
            _list_commands(program, argv)
        return _serve(f"{program} {name}", argv[1:])
    except BrokenPipeError:
        raise
    except EXPECTED as error:
        print(error_line(error), file=sys.stderr)
        return BAD_INPUT


def _list_commands(program: str, argv: Sequence[str]) -> NoReturn:
    parser = _Parser(prog=program, description="Make, read, change and check office documents.")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name in COMMANDS:
        commands.add_parser(name, help=Command(name).description)
    commands.add_parser("mcp", help=_MCP)
    parser.parsed(argv)
    parser.error("the command comes first")


def _run_command(program: str, command: Command, argv: Sequence[str]) -> int:
    parser = _Parser(prog=program, description=command.description)
    for argument in command.arguments:
        _add(parser, argument)
    given, files = vars(parser.parsed(_with_passwords_attached(argv, command))), LocalFiles()
    # Passwords take their lines of standard input first, and leave the rest to another argument.
    values = {
        name: _value(kind, given[name], files)
        for name, kind, *_ in sorted(command.arguments, key=lambda each: not isinstance(each.kind, Password))
        if given[name] is not None
    }
    with OwnOffice() as office, listening(_ProgressLines()):
        result = command.run(values, files, office)
    print(result.shown_as(values.get("format")))
    return FAULTY if result.is_faulty else 0


def _with_passwords_attached(argv: Sequence[str], command: Command) -> list[str]:
    """Or one that begins with a hyphen would be taken for an option."""
    flags = {_flag(each): each.kind for each in command.arguments}
    words: list[str] = []
    for word in argv:
        if words and isinstance(flags.get(words[-1]), Password) and word not in flags:
            words[-1] += f"={word}"
        else:
            words.append(word)
    return words


def _flag(argument: kinds.Argument) -> str:
    return argument.kind.flag or "--" + argument.name.replace("_", "-")


def _add(parser: argparse.ArgumentParser, argument: kinds.Argument) -> None:
    """What a command must read is given by position, and all else by an option."""
    name, kind, is_required, default = argument
    words = kind.description + (f" (default: {default})" if default else "")
    flags = [_flag(argument), *(["-o"] if name == "out" else [])]
    options: dict[str, Any] = {}
    match kind:
        case kinds.Switch():
            options = {"action": argparse.BooleanOptionalAction}
        case kinds.Flag():
            options = {"action": "store_const", "const": True}
        case kinds.FlagOrText():
            options = {"nargs": "?", "const": True}
        case kinds.Count():
            options = {"metavar": "N"}
        case kinds.OutputFolder():
            options = {"metavar": "DIR"}
        case kinds.File() | kinds.Output():
            options = {"metavar": "FILE"}
        case kinds.MoreFiles():
            options = {"metavar": "MORE", "nargs": "*"}
        case kinds.FileList():
            options = {"metavar": "FILE", "nargs": "+", "action": "extend"}
        case kinds.SourceText() | kinds.Json():
            options = {"metavar": name.upper() if is_required else "FILE"}
            words += ". Give a file that holds it, or - for standard input"
        case kinds.TextList():
            options = {"action": "append"}
            words += ". May be repeated"
        case Passwords():
            options = {"action": "append"}
            words += ". May be repeated. Give - to read a line of standard input"
        case Password():
            words += ". Give - to read a line of standard input"
        case kinds.Script():
            words += ". Give - to read it from standard input"
        case kinds.Pairs():
            options = {"type": _pair} if "=" in kind.metavar else {"nargs": 2}
            options["action"] = "append"
            words += ". May be repeated"
    if kind.metavar:
        options["metavar"] = tuple(kind.metavar.split()) if " " in kind.metavar else kind.metavar
    is_read = isinstance(kind, kinds.File | kinds.FileList | kinds.SourceText)
    if (is_required and is_read) or isinstance(kind, kinds.MoreFiles):
        flags = [name]
    else:
        options |= {"dest": name, "required": is_required}
    parser.add_argument(*flags, help=words.replace("%", "%%"), **options)


def _pair(text: str) -> tuple[str, str]:
    # A sheet's name in quotes may hold one.
    sheet = match[0] if (match := re.match(r"'(?:[^']|'')+'!", text)) else ""
    name, equals, value = text.removeprefix(sheet).partition("=")
    if not name or not equals:
        raise argparse.ArgumentTypeError(f"{text} is not a name, then =, then a value")
    return sheet + name, value


def _value(kind: kinds.Kind, given: Any, files: LocalFiles) -> object:
    """As another door would have been given it."""
    if isinstance(kind, kinds.Pairs):
        return dict(given)
    if isinstance(kind, Password):
        return list(map(_password, given)) if isinstance(given, list) else _password(given)
    if isinstance(kind, kinds.Script) and given == "-":
        return files.read_argument(given, MAX_ARGUMENT_MIB).decode("utf-8-sig", "replace")
    if not isinstance(kind, kinds.SourceText | kinds.Json):
        return given
    most_mib = MAX_DOCUMENT_MIB if isinstance(kind, kinds.SourceText) else MAX_ARGUMENT_MIB
    with naming(given):
        content = files.read_argument(given, most_mib)
    if isinstance(kind, kinds.SourceText):
        return kinds.Source(content, given)
    if kind.is_unicode:
        return content
    from artifacts.documents.findings import Finding
    from artifacts.documents.formats.text.decoding import decode

    with named(Path(given)):
        decoded = decode(content)
    # Only the command line reads such a file, so no command's findings can tell of it.
    if decoded.guess:
        message = (
            f"It was read as {decoded.guess}, which is a guess: if its text is garbled, save it as UTF-8."
        )
        print(Finding("guessed_encoding", message, given), file=sys.stderr)
    return decoded.text


def _password(given: str) -> str:
    if given != "-":
        return given
    if sys.stdin.isatty():
        from getpass import getpass

        return getpass()
    line = sys.stdin.buffer.readline(4096).decode("utf-8-sig", "surrogateescape").rstrip("\r\n")
    if not line:
        raise InputError("Standard input has no line with the password.", kinds.INVALID)
    return line


def _serve(program: str, argv: Sequence[str]) -> int:
    parser = _Parser(prog=program, description=_MCP)
    parser.add_argument("--root", type=Path, metavar="DIR", required=True, help="The folder to work in")
    for option, use in (("--read", "read"), ("--write", "read and write")):
        parser.add_argument(
            option, type=Path, metavar="DIR", action="append", default=[], help=f"A further folder to {use}"
        )
    given = parser.parsed(argv)
    if not given.root.is_dir():
        raise InputError(f"{given.root}: there is no such folder.", "not_found")
    from delivery.skills.mcp import serve

    serve(given.root, given.read, given.write)
    return 0
