from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile


class Caller:
    """One chat of a runtime outside the service, in its latest turn."""

    def __init__(self, api, drain, chat):
        self.api, self.drain, self.chat = api, drain, chat
        self.begin()

    def begin(self, *files):
        body = {"agent": "sales", "text": "Hello", "chat": self.chat}
        body["files"] = [SimpleUploadedFile(name, content) for name, content in files]
        answer = self.api.post("/api/turns", body, format="multipart")
        assert answer.status_code == 201, answer.content
        self.turn = answer.json()
        self.directory = Path(self.turn["directory"])
        return self.turn

    def says(self, text):
        """The reply's deliveries, once its sweep is done."""
        answer = self.api.post("/api/replies", {"agent": "sales", "text": text, "turn": self.turn["id"]})
        assert answer.status_code == 201, answer.content
        self.drain()
        return self.api.get(f"/api/replies/{answer.json()['id']}").json()["deliveries"]

    def gets(self, path):
        """The bytes that a marker gives this chat, or else why not."""
        (delivery,) = self.says(f"📎DELIVER:{path}")
        return self.content(delivery) if delivery["link"] else delivery["code"]

    def content(self, delivery):
        return b"".join(self.api.get(delivery["link"]).streaming_content)

    def swept(self, text="The PDF is ready."):
        return {each["file"]["display_name"]: each["status"] for each in self.says(text)}


@pytest.fixture
def chat(api, drain):
    return lambda name: Caller(api, drain, name)


@pytest.fixture
def alice(chat):
    return chat("alice")


@pytest.fixture
def bob(chat):
    return chat("bob")
