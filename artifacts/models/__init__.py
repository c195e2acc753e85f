from artifacts.models.agents import SHARED, Agent, ApiKey, KeyHolder, Viewer
from artifacts.models.erased_chats import ChatTombstone
from artifacts.models.files import Artifact, Origin, Tombstone
from artifacts.models.search import Scan, SearchText
from artifacts.models.tasks import Change, Op, Round, Task, TaskLink

__all__ = [
    "SHARED",
    "Agent",
    "ApiKey",
    "Artifact",
    "Change",
    "ChatTombstone",
    "KeyHolder",
    "Op",
    "Origin",
    "Round",
    "Scan",
    "SearchText",
    "Task",
    "TaskLink",
    "Tombstone",
    "Viewer",
]
