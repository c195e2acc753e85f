"""Describes the document routes from the definitions of their commands, when the schema is asked for."""

from typing import Any

from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse

from artifacts.documents.commands.arguments import Argument
from artifacts.documents.commands.output import WITHHELD
from artifacts.documents.commands.schemas import arguments_schema, result_schema
from artifacts.http.errors import responses
from previews.errors import STATUS

MAX_TEXT_CHARS = 1_000_000
DEFAULTS = {"max_chars": MAX_TEXT_CHARS}
_NULL = {"type": "null"}


class CommandSchema(AutoSchema):
    view: Any

    def get_operation_id(self) -> str:
        name = str(self.view.operation_id or f"documents_run_{self.view.command_name}")
        return f"{name}_with_password" if self._has_query and self.method == "POST" else name

    @property
    def _has_query(self) -> bool:
        return hasattr(self.view, "get")

    def get_description(self) -> str:  # type: ignore[override]
        return str(self.view.description or self.view.command.description)

    def get_request_serializer(self) -> Any:
        fields = self._fields(self.view.body if self._has_query else self.view.fields)
        # OpenAPI 3.0 allows no empty list of what is required.
        return {"application/json": {key: value for key, value in fields.items() if value}}

    def get_override_parameters(self) -> list[Any]:
        if not self._has_query:
            return []
        fields = self._fields(self.view.fields)
        return [
            OpenApiParameter(
                name, schema, description=schema.pop("description"), required=name in fields["required"]
            )
            for name, schema in fields["properties"].items()
        ]

    def get_response_serializers(self) -> Any:
        result = _as_openapi(result_schema(self.view.command.result_type))
        answers = responses({self.view.success: result}, 404, *STATUS.values())
        return answers | {422: _withheld(result)} if "marker" in result.get("properties", ()) else answers

    def _fields(self, arguments: list[Argument]) -> Any:
        fields = _as_openapi(arguments_schema(arguments, DEFAULTS))
        if "max_chars" in fields["properties"]:
            fields["properties"]["max_chars"]["maximum"] = MAX_TEXT_CHARS
        return fields


def _withheld(result: dict[str, Any]) -> OpenApiResponse:
    error = {
        "error": {"type": "string", "description": "A sentence that names the cause."},
        "code": {"type": "string"},
    }
    return OpenApiResponse(
        {"type": "object", "properties": error | result["properties"], "required": list(error)},
        f"The request cannot be carried out. With the code `{WITHHELD}` the document was made, but has an error:"
        " `findings` names it, `out` is untouched, and `path` is where the other document routes can read the file.",
    )


def _as_openapi(node: Any) -> Any:
    """OpenAPI 3.0 is older than JSON Schema's null type, encodings, tuples and numeric exclusive bounds."""
    if isinstance(node, list):
        return list(map(_as_openapi, node))
    if not isinstance(node, dict):
        return node
    node = dict(node)
    if _NULL in node.get("anyOf", ()):
        others = [_nullable(each) for each in node.pop("anyOf") if each != _NULL]
        node |= others[0] if len(others) == 1 else {"anyOf": others}
    if node.pop("contentEncoding", None):
        node["format"] = "byte"
    if "prefixItems" in node:
        node["items"] = {"anyOf": node.pop("prefixItems")}
    if node.get("type") == "array":
        node.setdefault("items", {})
    for bound in ("Minimum", "Maximum"):
        if f"exclusive{bound}" in node:
            node |= {bound.lower(): node[f"exclusive{bound}"], f"exclusive{bound}": True}
    return {key: _as_openapi(value) for key, value in node.items()}


def _nullable(schema: dict[str, Any]) -> dict[str, Any]:
    return schema | {"nullable": True} | ({"enum": [*schema["enum"], None]} if "enum" in schema else {})
