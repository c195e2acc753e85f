"""Finds the agent, file or task that a request names. What is not the caller's does not exist."""

from typing import Any

from rest_framework import serializers
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request

from artifacts.http.errors import ApiError, not_found
from artifacts.models import SHARED, Agent, Artifact, Task

Form = type[serializers.BaseSerializer[Any]]


def validated(form: Form, data: Any) -> Any:
    """`data` as the serializer `form` cleans it, or a 400."""
    serializer = form(data=data)
    serializer.is_valid(raise_exception=True)
    return serializer.validated_data


def validated_with_files(request: Request, as_json: Form, as_multipart: Form) -> Any:
    """A serializer passes over a field that it does not know, and a file sent in one would be lost in silence."""
    multipart = request.content_type.startswith("multipart/")
    data = validated(as_multipart if multipart else as_json, request.data)
    if request.FILES.keys() - {"files"} or (not multipart and request.data.get("files")):
        raise ApiError(400, "invalid", "files: Send each file as a multipart field named `files`.")
    return data


class FileQuery(serializers.Serializer[Any]):
    agent = serializers.CharField(default=SHARED, help_text="Absent: the shared archive.")
    name = serializers.CharField(trim_whitespace=False, help_text="The archive name.")


def requested_artifact(request: Request, *, only_reads: bool = False) -> Artifact:
    """Whoever may have an agent send a shared file, by naming it, may also read it. Only staff may change it."""
    query = validated(FileQuery, request.query_params)
    reads_shared = query["agent"] == SHARED and (only_reads or request.method in SAFE_METHODS)
    if reads_shared and Agent.objects.visible_to(request.user).exists():
        visible = Artifact.objects.all()
    else:
        visible = Artifact.objects.visible_to(request.user)
    artifact = visible.filter(agent_id=query["agent"], name=query["name"]).first()
    if artifact is None:
        raise not_found("file")
    return artifact


def acting_agent(request: Request, agent_id: str) -> Agent:
    agent = Agent.objects.visible_to(request.user).real().filter(pk=agent_id).first()
    if agent is None:
        raise not_found("agent")
    return agent


def named_task(agent: Agent, task_id: str | None) -> Task | None:
    """The agent's task of that id. A runtime that keeps its own tasks need not register them first."""
    if not task_id:
        return None
    task, _ = Task.objects.get_or_create(pk=task_id, defaults={"agent": agent})
    if task.agent_id != agent.pk:
        raise not_found("task")
    return task
