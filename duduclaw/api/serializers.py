"""A file as every route shows it, with its provenance and its download and preview URLs."""

from collections.abc import Iterable, Mapping
from typing import Any

from django.contrib.auth.models import AnonymousUser
from drf_spectacular.utils import extend_schema_serializer
from rest_framework import serializers

from artifacts.http.file_urls import file_url
from artifacts.models import Artifact, Origin
from artifacts.models.agents import Viewer
from artifacts.tasks.attribution import Attribution, Link, link_of, links_of
from duduclaw.api.owners import Owner, owner_of, owners_of
from previews.kinds import can_preview


class FileListSerializer(serializers.ListSerializer[Artifact]):
    def to_representation(self, data: Any) -> list[Any]:
        files: Iterable[Artifact] = list(data.all() if hasattr(data, "all") else data)
        links = links_of(files, within=self.context.get("task_id"))
        owners = owners_of(_caller(self.context), (file.chat for file in files))
        assert isinstance(self.child, FileSerializer)
        return [self.child.present(file, links.get(file.pk), owners[file.chat]) for file in files]


def _caller(context: Mapping[str, Any]) -> Viewer:
    return getattr(context.get("request"), "user", None) or AnonymousUser()


@extend_schema_serializer(component_name="File")
class FileSerializer(serializers.Serializer[Artifact]):
    """An archived file. `attribution` says whether its task is known or only inferred."""

    agent = serializers.CharField()
    name = serializers.CharField(help_text="The archive name.")
    display_name = serializers.CharField(help_text="The real name.")
    size = serializers.IntegerField()
    mtime = serializers.IntegerField(help_text="Epoch milliseconds.")
    produced_at = serializers.DateTimeField()
    sha256 = serializers.CharField(allow_blank=True)
    origin = serializers.ChoiceField(Origin.choices)
    task_id = serializers.CharField(allow_null=True)
    attribution = serializers.ChoiceField(Attribution.choices, allow_null=True)
    round = serializers.IntegerField(allow_null=True)
    channel = serializers.CharField(allow_null=True)
    chat = serializers.CharField(
        allow_null=True,
        help_text="The platform's id for the chat that it came from or was made for. "
        "Null if it is no one chat's, or the caller may not see that chat.",
    )
    pruned = serializers.BooleanField(help_text="The copy was removed by `prune`, so both URLs are null.")
    download_url = serializers.CharField(allow_null=True)
    preview_url = serializers.CharField(allow_null=True, help_text="Null too for a type that has no preview.")

    class Meta:
        list_serializer_class = FileListSerializer

    def to_representation(self, instance: Artifact) -> dict[str, Any]:
        return self.present(instance, link_of(instance), owner_of(_caller(self.context), instance.chat))

    def present(self, file: Artifact, link: Link | None, owner: Owner) -> dict[str, Any]:
        request = self.context.get("request")
        return {
            "agent": file.agent_id,
            "name": file.name,
            "display_name": file.display_name,
            "size": file.size,
            "mtime": file.mtime,
            "produced_at": self.fields["produced_at"].to_representation(file.produced_at),
            "sha256": file.sha256,
            "origin": str(file.origin),
            "task_id": link.task.pk if link else None,
            "attribution": link.attribution.value if link else None,
            "round": link.round if link else None,
            "channel": file.channel or None,
            "chat": owner.chat.external_id if owner.chat else None,
            "pruned": file.pruned_at is not None,
            "download_url": file_url(request, "file-download", file),
            "preview_url": file_url(request, "file-preview", file) if can_preview(file.format) else None,
        }
