from artifacts.models.agents import SHARED, Agent, ApiKey, KeyHolder, Viewer
from artifacts.models.files import Artifact, Origin, Tombstone
from artifacts.models.tasks import Change, Round, Task, TaskLink

__all__ = [
    "SHARED",
    "Agent",
    "ApiKey",
    "Artifact",
    "Change",
    "KeyHolder",
    "Origin",
    "Round",
    "Task",
    "TaskLink",
    "Tombstone",
    "Viewer",
]
