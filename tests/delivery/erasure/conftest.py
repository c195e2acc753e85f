import io

import pytest

from artifacts.models import Artifact
from artifacts.store import scrubbing
from delivery.models import Chat
from delivery.workspaces.workspace import workspace_for
from tests.documents import write


class Person:
    """Someone in a web chat of the agent, whose runtime is outside the service."""

    def __init__(self, api, agent, name):
        self.api, self.agent, self.name, self.turn = api, agent, name, None

    @property
    def chat(self):
        return Chat.objects.get(agent=self.agent, external_id=self.name)

    def says(self, text="", files=None, **fields):
        """Gives the archived copy of the last of `files`, which maps names to bytes."""
        streams = [io.BytesIO(content) for content in (files or {}).values()]
        for stream, name in zip(streams, files or (), strict=True):
            stream.name = name
        body = {"agent": self.agent.pk, "chat": self.name, "text": text, "files": streams, **fields}
        answer = self.api.post("/api/turns", body, format="multipart")
        assert answer.status_code == 201, answer.content
        self.turn, self.key = answer.json()["id"], self.chat.key
        self.workspace = workspace_for(self.agent, self.key).directory
        return Artifact.objects.get(name=answer.json()["attachments"][-1]["name"]) if files else None

    def hears(self, text="", path=None):
        """Gives the archived copy of the file at `path`, which goes with the reply."""
        marker = f"\n📎DELIVER:{path}" if path else ""
        answer = self.api.post(
            "/api/replies", {"agent": self.agent.pk, "turn": self.turn, "text": text + marker}
        )
        assert answer.status_code == 201, answer.content
        return Artifact.objects.get(deliveries__reply=answer.json()["id"]) if path else None

    def gets(self, name, content, text=""):
        return self.hears(text, write(self.workspace / name, content))

    def texts(self):
        """Both sides of the conversation, in order."""
        turns = self.chat.turns.values_list("received_at", "text")
        return [
            text for _, text in sorted([*turns, *self.chat.replies.values_list("created_at", "text")]) if text
        ]

    def files(self):
        """What lies in the workspace, once it is ready for another turn."""
        workspace_for(self.agent, self.key).prepare()
        return files_in(self.workspace)


def files_in(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())


@pytest.fixture
def person(api, agent):
    return lambda name, of=agent: Person(api, of, name)


@pytest.fixture
def alice(person):
    return person("alice")


@pytest.fixture
def bob(person):
    return person("bob")


@pytest.fixture(autouse=True)
def unscrubbed(monkeypatch):
    """SQLite cannot be rebuilt within a test's transaction. The tests of a running service see to that."""
    monkeypatch.setattr(scrubbing, "scrub", lambda: True)
