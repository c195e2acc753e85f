"""A scripted model behind the three vendors' streaming APIs, so that their real CLIs can run with no account."""

import json
from dataclasses import dataclass

from tests.platforms.server import Loopback, Response


@dataclass(frozen=True)
class Call:
    """The model says a word on the way, and calls a tool."""

    name: str
    arguments: dict
    namespace: str = ""


REFUSE = object()
ON_THE_WAY = "Let me see."


class Model(Loopback):
    """Each request takes the next of `script`: a text, a `Call` or `REFUSE`. `asked` keeps the requests.

    A CLI that renews its sign-in here is given `tokens`.
    """

    def __init__(self):
        super().__init__()
        self.script = []
        self.asked = []
        self.tokens = {}

    def answer(self, request):
        if request.path == "/oauth/token":
            return Response(self.tokens)
        endings = {"/v1/messages": _anthropic, "/responses": _openai, ":streamGenerateContent": _google}
        speak = next((speak for ending, speak in endings.items() if request.path.endswith(ending)), None)
        if speak is None:
            return Response(status=404)
        self.asked.append(json.dumps(request.json(), ensure_ascii=False))
        step = self.script.pop(0) if self.script else REFUSE
        if step is REFUSE:
            error = {"type": "invalid_request_error", "code": 400, "message": "The stand-in refuses."}
            return Response({"type": "error", "error": error}, 400)
        call = step if isinstance(step, Call) else None
        events = speak(ON_THE_WAY if call else step, call, f"id{len(self.asked)}")
        body = "".join(_named(event) + f"data: {json.dumps(event)}\n\n" for event in events)
        return Response(body.encode(), headers={"Content-Type": "text/event-stream"})


def _named(event):
    return f"event: {event['type']}\n" if "type" in event else ""


def _anthropic(text, call, id):
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": id, "type": "message", "role": "assistant", "model": "stand-in", "content": []}
    yield {"type": "message_start", "message": message | {"usage": usage}}
    blocks = [({"type": "text", "text": ""}, {"type": "text_delta", "text": text})]
    if call:
        use = {"type": "tool_use", "id": id, "name": call.name, "input": {}}
        blocks.append((use, {"type": "input_json_delta", "partial_json": json.dumps(call.arguments)}))
    for index, (block, delta) in enumerate(blocks):
        yield {"type": "content_block_start", "index": index, "content_block": block}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    yield {
        "type": "message_delta",
        "delta": {"stop_reason": "tool_use" if call else "end_turn"},
        "usage": usage,
    }
    yield {"type": "message_stop"}


def _openai(text, call, id):
    yield {"type": "response.created", "response": {"id": id}}
    message = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text}]}
    yield {"type": "response.output_item.done", "item": message}
    if call:
        item = {"type": "function_call", "call_id": id, "name": call.name}
        item |= {"arguments": json.dumps(call.arguments), "namespace": call.namespace or None}
        yield {"type": "response.output_item.done", "item": item}
    yield {"type": "response.completed", "response": {"id": id}}


def _google(text, call, id):
    last = {"functionCall": {"name": call.name, "args": call.arguments}} if call else {"text": text[3:]}
    yield {"candidates": [{"content": {"role": "model", "parts": [{"text": text if call else text[:3]}]}}]}
    yield {"candidates": [{"content": {"role": "model", "parts": [last]}, "finishReason": "STOP"}]}
