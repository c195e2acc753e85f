"""Feishu's webhooks, which may be encrypted, and whose messages are JSON inside JSON."""

import json
import re
from base64 import b64decode
from hashlib import sha256
from typing import Any

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.padding import PKCS7

from delivery.channels.http import dig, segment
from delivery.channels.incoming import PHOTO, Attachment, Message, Received, Unsigned, Webhook, prove


def read(webhook: Webhook, token: str, encrypt_key: str) -> Received:
    try:
        envelope = webhook.json()
        if encrypt_key:
            envelope = json.loads(_decrypt(envelope["encrypt"], encrypt_key))
    except (ValueError, LookupError, TypeError, RecursionError):
        # The proof is inside the body. One answer for every fault tells a stranger nothing about the key.
        raise Unsigned from None
    prove(token, token, dig(envelope, "header", "token") or dig(envelope, "token"))
    if envelope.get("type") == "url_verification":
        # The one request that Feishu does not sign.
        return Received(answer={"challenge": envelope["challenge"]})
    if encrypt_key:
        stamp, nonce = (webhook.headers.get(f"x-lark-request-{name}", "") for name in ("timestamp", "nonce"))
        digest = sha256(f"{stamp}{nonce}{encrypt_key}".encode() + webhook.body).hexdigest()
        prove(encrypt_key, digest, webhook.headers.get("x-lark-signature"))
    if dig(envelope, "header", "event_type") != "im.message.receive_v1":
        return Received()
    event = envelope["event"]
    return Received((_message(event),) if event["sender"]["sender_type"] == "user" else ())


def _decrypt(encrypted: str, key: str) -> bytes:
    data = b64decode(encrypted)
    decryptor = Cipher(algorithms.AES(sha256(key.encode()).digest()), modes.CBC(data[:16])).decryptor()
    unpadder = PKCS7(128).unpadder()
    return unpadder.update(decryptor.update(data[16:]) + decryptor.finalize()) + unpadder.finalize()


def _message(event: dict[str, Any]) -> Message:
    message = event["message"]
    content = json.loads(message["content"])
    if message["message_type"] == "post":
        paragraphs = [[{"text": content["title"]}]] * bool(content.get("title")) + content["content"]
    else:
        paragraphs = [[content]] * (message["message_type"] in ("text", "file", "image", "audio", "media"))
    text = "\n".join("".join(map(_words, paragraph)) for paragraph in paragraphs)
    names = {mention["key"]: f"@{mention['name']}" for mention in message.get("mentions") or ()}
    files = (_attachment(message["message_id"], element) for row in paragraphs for element in row)
    return Message(
        # Not event_id, which changes when Feishu sends the event again.
        id=message["message_id"],
        chat=message["chat_id"],
        # A plain reply has a root too, but no thread.
        thread=(message.get("root_id") or message["message_id"]) if message.get("thread_id") else "",
        sender=event["sender"]["sender_id"]["open_id"],
        text=re.sub(r"@_user_\d+", lambda key: names.get(key[0], key[0]), text).strip(),
        attachments=tuple(filter(None, files)),
    )


def _words(element: dict[str, Any]) -> str:
    if element.get("tag") == "at":
        return f"@{element.get('user_name', '')}"
    text, link = element.get("text", ""), element.get("href")
    return f"{text} ({link})" if link and link != text else str(text)


def _attachment(message_id: str, element: dict[str, Any]) -> Attachment | None:
    if key := element.get("file_key"):
        name, kind = element.get("file_name") or "file", "file"
    elif key := element.get("image_key"):
        name, kind = PHOTO, "image"
    else:
        return None
    return Attachment(name, f"{segment(message_id)}/resources/{segment(key)}?type={kind}")
