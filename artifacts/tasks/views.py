"""The task routes."""

from typing import Any

from drf_spectacular.utils import PolymorphicProxySerializer, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from artifacts.http.errors import ApiError, not_found, responses
from artifacts.http.file_urls import file_url
from artifacts.http.lookup import acting_agent, validated
from artifacts.http.paging import PageQuery, page_of
from artifacts.models import Artifact, Op, Origin, Task
from artifacts.models.tasks import MAX_ROUND, MAX_TASK_ID_CHARS, validate_task_id
from artifacts.system.fence import MAX_PATH_BYTES
from artifacts.tasks import rounds
from artifacts.tasks.attribution import Attribution
from artifacts.tasks.files import Row, rows_of

MAX_CHANGES = 10_000
MAX_TITLE_CHARS = 1000


class TaskSerializer(serializers.Serializer[Task]):
    id = serializers.CharField(max_length=MAX_TASK_ID_CHARS, validators=[validate_task_id])
    title = serializers.CharField(max_length=MAX_TITLE_CHARS, allow_blank=True, default="")
    agent = serializers.CharField(source="agent_id")
    created_at = serializers.DateTimeField(read_only=True)
    round = serializers.IntegerField(source="last_round.number", read_only=True, allow_null=True)
    claimed_at = serializers.DateTimeField(source="last_round.claimed_at", read_only=True, allow_null=True)
    reviewed_at = serializers.DateTimeField(source="last_round.reviewed_at", read_only=True, allow_null=True)


class TasksQuery(PageQuery):
    agent = serializers.CharField(required=False)


class TaskPageSerializer(serializers.Serializer[Any]):
    tasks = TaskSerializer(many=True)
    next = serializers.CharField(allow_null=True)


class ChangeSerializer(serializers.Serializer[Any]):
    path = serializers.CharField(
        max_length=MAX_PATH_BYTES, trim_whitespace=False, help_text="For `shell`, the command line."
    )
    op = serializers.ChoiceField(Op.choices)
    success = serializers.BooleanField(default=True)
    round = serializers.IntegerField(min_value=0, max_value=MAX_ROUND, allow_null=True, required=False)


class RecordedSerializer(serializers.Serializer[Any]):
    recorded = serializers.IntegerField()


class VersionSerializer(serializers.Serializer[Row]):
    name = serializers.CharField(help_text="The real name.")
    archived_name = serializers.CharField(source="artifact.name", allow_null=True)
    origin = serializers.ChoiceField(Origin.choices)
    attribution = serializers.ChoiceField(Attribution.choices)
    round = serializers.IntegerField(allow_null=True)
    size = serializers.IntegerField(source="artifact.size", allow_null=True)
    produced_at = serializers.DateTimeField()
    source_path = serializers.SerializerMethodField()
    download_url = serializers.SerializerMethodField()
    reason = serializers.CharField(
        source="refusal", allow_null=True, help_text="Why review did not archive it."
    )

    def get_source_path(self, row: Row) -> str | None:
        return row.source_path or None

    def get_download_url(self, row: Row) -> str | None:
        return file_url(self.context["request"], "file-download", row.artifact) if row.artifact else None


class TaskArtifactSerializer(VersionSerializer):
    earlier_versions = VersionSerializer(source="earlier", many=True)


class TaskArtifactsSerializer(serializers.Serializer[Any]):
    artifacts = TaskArtifactSerializer(many=True)
    inferred_count = serializers.IntegerField()


def _requested_task(request: Request, task_id: str) -> Task:
    task = None if "\0" in task_id else Task.objects.visible_to(request.user).filter(pk=task_id).first()
    if task is None:
        raise not_found("task")
    return task


class TasksView(APIView):
    @extend_schema(
        operation_id="tasks_list",
        parameters=[TasksQuery],
        responses=responses({200: TaskPageSerializer}, 404),
    )
    def get(self, request: Request) -> Response:
        """The caller's tasks, newest first, each with its last round."""
        query = validated(TasksQuery, request.query_params)
        tasks = Task.objects.visible_to(request.user).prefetch_related("rounds")
        if "agent" in query:
            tasks = tasks.filter(agent=acting_agent(request, query["agent"]))
        page, following = page_of(request, query, "created_at", tasks)
        return Response(TaskPageSerializer({"tasks": page, "next": following}).data)

    @extend_schema(request=TaskSerializer, responses=responses({201: TaskSerializer}, 404, 409))
    def post(self, request: Request) -> Response:
        """Register a task. One that so far was only named, by a reply or a turn, gets its title."""
        given = validated(TaskSerializer, request.data)
        agent = acting_agent(request, given["agent_id"])
        task, created = Task.objects.get_or_create(
            pk=given["id"], defaults={"agent": agent, "title": given["title"]}
        )
        if not created:
            untitled = Task.objects.filter(pk=task.pk, agent=agent, title="")
            if not (given["title"] and untitled.update(title=given["title"])):
                raise ApiError(409, "exists", "A task with this id exists already.")
            task.title = given["title"]
        return Response(TaskSerializer(task).data, status=201)


class ClaimView(APIView):
    @extend_schema(request=None, responses=responses({200: TaskSerializer}, 404))
    def post(self, request: Request, task_id: str) -> Response:
        """Open the task's next round."""
        task = _requested_task(request, task_id)
        rounds.claim(task)
        return Response(TaskSerializer(task).data)


class ReviewView(APIView):
    @extend_schema(request=None, responses=responses({200: TaskSerializer}, 404, 409))
    def post(self, request: Request, task_id: str) -> Response:
        """Close the open round. A job then archives the files that the task produced, and sends nothing."""
        task = _requested_task(request, task_id)
        if rounds.review(task) is None:
            raise ApiError(
                409, "not_claimed", "The task has not been claimed, so there is no round to review."
            )
        return Response(TaskSerializer(task).data)


class ChangesView(APIView):
    @extend_schema(
        request=PolymorphicProxySerializer(
            "Changes", [ChangeSerializer, ChangeSerializer(many=True)], None, many=False
        ),
        responses=responses({201: RecordedSerializer}, 404),
    )
    def post(self, request: Request, task_id: str) -> Response:
        """Add one change, or a list of them in order, to the task's ledger: all or none."""
        task = _requested_task(request, task_id)
        given: Any = request.data
        many = ChangeSerializer(many=True, max_length=MAX_CHANGES)  # type: ignore[call-arg]
        changes = (
            many.run_validation(given) if isinstance(given, list) else [validated(ChangeSerializer, given)]
        )
        return Response({"recorded": len(rounds.record(task, changes))}, status=201)


class ArtifactsView(APIView):
    @extend_schema(responses=responses({200: TaskArtifactsSerializer}, 404))
    def get(self, request: Request, task_id: str) -> Response:
        """The task's files, newest first, one row for each file and its earlier versions."""
        rows = rows_of(_requested_task(request, task_id), Artifact.objects.visible_to(request.user))
        answer = {"artifacts": rows, "inferred_count": sum(row.inferred for row in rows)}
        return Response(TaskArtifactsSerializer(answer, context={"request": request}).data)
