"""/healthz, for load balancers and for whoever waits for the service to start."""

import os

from django.conf import settings
from django.db import DatabaseError
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from artifacts.http.errors import ApiError, ErrorSerializer
from artifacts.models import Agent
from artifacts.system import disk_space


class HealthView(APIView):
    authentication_classes = ()
    permission_classes = ()

    @extend_schema(
        operation_id="health",
        responses={
            200: inline_serializer("Health", {"status": serializers.CharField()}),
            503: ErrorSerializer,
        },
    )
    def get(self, request: Request) -> Response:
        """200 once the service can take work. The queue is a table, so that needs no worker."""
        if place := disk_space.full_place():
            raise ApiError(503, disk_space.CODE, f"The disk that holds {place} is full.")
        try:
            Agent.objects.exists()
        except DatabaseError as error:
            raise ApiError(503, "database_unavailable", "The database cannot be reached.") from error
        if not os.access(settings.DUDUCLAW_HOME, os.W_OK):
            raise ApiError(503, "home_unavailable", "The home directory cannot be written to.")
        return Response({"status": "ok"})
