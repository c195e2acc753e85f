"""The commands that there are, and the one way in which every door runs one.

A command is a module of this folder, named below. It holds a dataclass `Arguments`, whose fields are annotated
with the kinds of `arguments`, and `run(arguments, call)`, whose docstring describes it and which returns a `Result`.
The arguments about passwords are added here, and no command sees them.
"""

from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any

from artifacts.documents.commands.arguments import Argument, Output, arguments_of, checked
from artifacts.documents.commands.call import Call, Files
from artifacts.documents.commands.protection import Protection, arguments_for
from artifacts.documents.commands.results import Result
from artifacts.documents.office import Office

COMMANDS = (
    "create",
    "extract",
    "edit",
    "convert",
    "render",
    "check",
    "compare",
    "query",
)


class Command:
    """Imports its module, and no other command's: an agent starts a process for each call."""

    def __init__(self, name: str) -> None:
        module = import_module(f"{__package__}.{name}")
        self.name = name
        self._arguments: type = module.Arguments
        self._run: Callable[[Any, Call], Result] = module.run
        self.arguments: list[Argument] = [*arguments_of(self._arguments), *arguments_for(name)]
        self.outputs = [argument for argument in self.arguments if isinstance(argument.kind, Output)]
        self.description = " ".join((self._run.__doc__ or "").split())
        self.result_type: Any = self._run.__annotations__["return"]

    def checked(self, values: Mapping[str, object]) -> Any:
        """The command's `Arguments`, from values as JSON has them. Raises `InputError`."""
        return self._checked(values)[0]

    def _checked(self, values: Mapping[str, object]) -> tuple[Any, Protection]:
        given = checked(self.arguments, values)
        passwords = {name: given.pop(name) for name, *_ in arguments_for(self.name) if name in given}
        return self._arguments(**given), Protection(self.name, **passwords)

    def with_defaults(
        self, values: Mapping[str, object], defaults: Mapping[str, object]
    ) -> dict[str, object]:
        """A door's own `defaults`, for those of them that this command takes and was not given."""
        lacking = (name for name, *_ in self.arguments if name in defaults and values.get(name) is None)
        return {**values, **{name: defaults[name] for name in lacking}}

    def run(self, values: Mapping[str, object], files: Files, office: Office) -> Result:
        """Whatever the caller's input or machine caused to fail is an `InputError`, with one line and a code."""
        arguments, protection = self._checked(values)
        with Call(files, office, protection) as call:
            result = self._run(arguments, call)
            result.add(protection.notes)
            return result
