"""`GET /api/documents/jobs`: how far the requests have come that are still waiting for their answer."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from artifacts.http.errors import responses
from artifacts.http.lookup import acting_agent, validated
from delivery.models import DocumentJob


class JobQuery(serializers.Serializer[Any]):
    agent = serializers.CharField()
    turn = serializers.CharField(required=False, help_text="Only those of this turn.")


class JobProgress(serializers.Serializer[Any]):
    task = serializers.CharField()
    done = serializers.IntegerField(help_text="Pages.")
    total = serializers.IntegerField()


class RunningJob(serializers.Serializer[Any]):
    command = serializers.CharField()
    turn = serializers.CharField(help_text="Empty if the request named none.")
    requested_at = serializers.DateTimeField()
    started_at = serializers.DateTimeField(source="leased_at", allow_null=True)
    progress = JobProgress(allow_null=True, help_text="Null unless it works through many pages.")


class RunningJobs(serializers.Serializer[Any]):
    jobs = RunningJob(many=True)


class JobsView(APIView):
    @extend_schema(
        operation_id="documents_jobs", parameters=[JobQuery], responses=responses({200: RunningJobs}, 404)
    )
    def get(self, request: Request) -> Response:
        """The agent's document requests that are waiting or running, oldest first, with their progress."""
        query = validated(JobQuery, request.query_params)
        acting_agent(request, query["agent"])
        jobs = DocumentJob.objects.filter(answer="", **query).defer("order").order_by("pk")
        return Response(RunningJobs({"jobs": jobs}).data, headers={"Cache-Control": "no-store"})
