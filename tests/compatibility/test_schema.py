"""A program written against a release's API keeps working: the schema only grows."""

import copy
import json

import pytest

from tests.compatibility.record import RELEASES

SCHEMAS = sorted(RELEASES.glob("*/schema.json"))


def parts(schema, node, place):
    """Each field, type and allowed value below `node`, with whether the field is required."""
    if "$ref" in node:
        node = schema["components"]["schemas"][node["$ref"].rpartition("/")[2]]
    for other in (*node.get("allOf", ()), *node.get("oneOf", ())):
        yield from parts(schema, other, place)
    if "type" in node:
        yield f"{place}: {node['type']}", False
    for value in node.get("enum", ()):
        yield f"{place} = {value}", False
    if "items" in node:
        yield from parts(schema, node["items"], f"{place}[]")
    for name, field in node.get("properties", {}).items():
        yield f"{place}.{name}", name in node.get("required", ())
        yield from parts(schema, field, f"{place}.{name}")


def surface(schema):
    """All that a client may rely on, and that part of it which a client has to send."""
    offered, demanded = set(), set()
    for path, methods in schema["paths"].items():
        for method, operation in methods.items():
            route = f"{method.upper()} {path}"
            taken = [
                (f"{route} ?{each['name']}", each.get("required")) for each in operation.get("parameters", ())
            ]
            for kind, body in operation.get("requestBody", {}).get("content", {}).items():
                taken += parts(schema, body["schema"], f"{route} {kind}")
            offered |= {route, *(name for name, _ in taken)}
            demanded |= {(route, name) for name, required in taken if required}
            for status, answer in operation["responses"].items():
                for kind, body in answer.get("content", {}).items():
                    offered |= {name for name, _ in parts(schema, body["schema"], f"{route} {status} {kind}")}
    return offered, demanded


def breaks(then, now):
    (offered, demanded), (offers, demands) = surface(then), surface(now)
    newly_required = {f"{name} is required" for route, name in demands - demanded if route in offered}
    return sorted(offered - offers | newly_required)


@pytest.mark.parametrize("released", SCHEMAS, ids=lambda path: path.parent.name)
def test_no_route_or_field_is_lost_and_none_becomes_required(client, released):
    assert breaks(json.loads(released.read_text()), client.get("/api/schema").json()) == []


def test_each_kind_of_break_is_noticed():
    then = json.loads(SCHEMAS[0].read_text())
    now = copy.deepcopy(then)
    del now["paths"]["/api/token/refresh"]
    del now["components"]["schemas"]["Delivery"]["properties"]["link"]
    now["components"]["schemas"]["NewReplyRequest"]["required"].append("chat")
    assert {
        "POST /api/token/refresh",
        "GET /api/replies/{id} 200 application/json.deliveries[].link",
        "POST /api/replies application/json.chat is required",
    } <= set(breaks(then, now))
