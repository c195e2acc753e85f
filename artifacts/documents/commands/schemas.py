"""A command's arguments and results as JSON Schema, for the doors that describe themselves to programs."""

from collections.abc import Mapping, Sequence
from typing import Any, get_args

import msgspec

from artifacts.documents.commands.arguments import Argument, Schema
from artifacts.documents.commands.password_arguments import Password


def arguments_schema(arguments: Sequence[Argument], defaults: Mapping[str, object]) -> Schema:
    """`defaults` are the door's own, which take the place of the command's."""
    properties = {}
    for name, kind, is_required, default in arguments:
        schema = kind.schema()
        if not is_required:
            schema = {"anyOf": [*schema.get("anyOf", [schema]), {"type": "null"}]}
        if (default := defaults.get(name, default)) is not None:
            schema["default"] = default
        if isinstance(kind, Password):
            schema["writeOnly"] = True
        properties[name] = schema | {"description": kind.description}
    required = [argument.name for argument in arguments if argument.is_required]
    return {"type": "object", "properties": properties, "required": required}


def result_schema(result_type: Any) -> Schema:
    """A command may answer with one of several results."""
    several = get_args(result_type)
    return {"oneOf": list(map(schema_of, several))} if several else schema_of(result_type)


def schema_of(annotation: Any) -> Schema:
    """With every definition written out in its place: not all models' APIs follow a reference."""
    (schema,), definitions = msgspec.json.schema_components([annotation], ref_template="{name}")

    def inlined(node: Any) -> Any:
        if isinstance(node, list):
            return list(map(inlined, node))
        if not isinstance(node, dict):
            return node
        node = definitions.get(node.get("$ref", ""), {}) | node
        if isinstance(node.get("enum"), list) and all(isinstance(value, str) for value in node["enum"]):
            node["type"] = "string"
        return {key: inlined(value) for key, value in node.items() if key not in ("$ref", "discriminator")}

    return dict(inlined(schema))
