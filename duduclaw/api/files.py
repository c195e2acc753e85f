"""Lists, downloads and erases archived files."""

from datetime import datetime
from typing import Any

from django.http import HttpResponseBase
from django.urls import path
from django.utils import timezone
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from artifacts.http.errors import ApiError, not_found, responses
from artifacts.http.files import file_response
from artifacts.http.lookup import FileQuery, requested_artifact, validated
from artifacts.http.paging import PageQuery, page_of
from artifacts.models import Agent, Artifact, Origin
from artifacts.models.search_tokens import MAX_QUERY_CHARS
from artifacts.store.erase import NotErased, erase
from artifacts.system.timestamps import parse_moment
from duduclaw.api.office_group import ERASE
from duduclaw.api.serializers import FileSerializer

FILTERS = {"since": "produced_at__gte", "until": "produced_at__lte"}


class FilesQuery(PageQuery):
    agent = serializers.CharField(required=False, help_text="`_shared` is the shared archive.")
    origin = serializers.ChoiceField(Origin.choices, required=False)
    task_id = serializers.CharField(required=False, help_text="Exact and inferred links alike.")
    q = serializers.CharField(required=False, max_length=MAX_QUERY_CHARS, help_text="In names and contents.")
    since = serializers.CharField(required=False, help_text="Epoch milliseconds, or an ISO date or time.")
    until = serializers.CharField(required=False, help_text="As `since`. A date includes its whole day.")

    def validate_since(self, text: str) -> datetime:
        return _moment(text, last=False)

    def validate_until(self, text: str) -> datetime:
        return _moment(text, last=True)


def _moment(text: str, *, last: bool) -> datetime:
    try:
        return parse_moment(text, timezone.get_current_timezone(), last=last)
    except ValueError as error:
        raise serializers.ValidationError("Give epoch milliseconds or a date like 2026-07-28.") from error


class EraseQuery(FileQuery):
    versions = serializers.BooleanField(default=False, help_text="Also the file's other versions.")
    working_copy = serializers.BooleanField(
        default=False,
        help_text="Also the agent's own files with these bytes. Copies in workspaces always go.",
    )


def eraser(request: Request) -> str:
    """The caller's name, if they may erase."""
    if not request.user.has_perm(ERASE):
        raise ApiError(403, "permission_denied", "Erasing needs the permission to erase files.")
    return request.user.get_username()


class FilePageSerializer(serializers.Serializer[Any]):
    files = FileSerializer(many=True)
    next = serializers.CharField(allow_null=True)


class FilesView(APIView):
    @extend_schema(
        operation_id="files_list",
        parameters=[FilesQuery],
        responses=responses({200: FilePageSerializer}, 404),
    )
    def get(self, request: Request) -> Response:
        """The caller's files, newest first."""
        query = validated(FilesQuery, request.query_params)
        if "agent" in query and not Agent.objects.visible_to(request.user).filter(pk=query["agent"]).exists():
            raise not_found("agent")
        files = Artifact.objects.listed_for(request.user, query.get("agent", ""), query.get("origin", ""))
        files = files.filter(**{lookup: query[key] for key, lookup in FILTERS.items() if key in query})
        files = files.search(query.get("q", ""))
        task_id = query.get("task_id")
        # The two halves of `of_task`, apart: a window can hold years of files, and an index has them in order.
        sources = [files.filter(link__task=task_id), files.in_windows_of(task_id)] if task_id else [files]
        page, following = page_of(request, query, "produced_at", *sources)
        context = {"request": request, "task_id": task_id}
        return Response(FilePageSerializer({"files": page, "next": following}, context=context).data)

    @extend_schema(
        operation_id="files_erase", parameters=[EraseQuery], responses=responses({204: None}, 404, 409)
    )
    def delete(self, request: Request) -> Response:
        """Erase a file for good. Copies in chats and backups remain."""
        artifact, query = requested_artifact(request), validated(EraseQuery, request.query_params)
        if not Agent.objects.visible_to(request.user).filter(pk=artifact.agent_id).exists():
            raise not_found("file")  # All who act for an agent may fetch a shared file; only staff erase it.
        by = eraser(request)
        try:
            erase(artifact, by, versions=query["versions"], working_copy=query["working_copy"])
        except NotErased as error:
            raise ApiError(409, "not_erased", str(error)) from error
        return Response(status=204)


class DownloadView(APIView):
    @extend_schema(
        operation_id="files_download",
        parameters=[FileQuery],
        responses=responses(
            {(200, "*/*"): OpenApiTypes.BINARY, (206, "*/*"): OpenApiTypes.BINARY, 304: None}, 404, 416
        ),
    )
    def get(self, request: Request) -> HttpResponseBase:
        """The archived copy, under its real name."""
        artifact = requested_artifact(request)
        if artifact.pruned_at is not None:
            raise ApiError(404, "pruned", f"The file was pruned on {artifact.pruned_at:%Y-%m-%d}.")
        return file_response(request, artifact.open().stream, artifact.display_name)


urlpatterns = [
    path("api/files", FilesView.as_view(), name="files"),
    path("api/files/download", DownloadView.as_view(), name="file-download"),
]
