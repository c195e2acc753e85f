"""/metrics, in Prometheus's text format."""

from collections.abc import Iterator

from django.conf import settings
from django.http import HttpResponse
from django.utils.crypto import constant_time_compare
from drf_spectacular.utils import extend_schema
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from rest_framework.exceptions import NotAuthenticated
from rest_framework.request import Request
from rest_framework.views import APIView

from artifacts.http.errors import responses
from duduclaw.api.directory import require_superuser
from duduclaw.serving.workload import deliveries_by_status, queues
from previews import metrics as preview_metrics


class _Service(Collector):
    def collect(self) -> Iterator[Metric]:
        deliveries = GaugeMetricFamily("duduclaw_deliveries", "Deliveries in each status.", labels=["status"])
        for status, count in deliveries_by_status().items():
            deliveries.add_metric([status], count)
        depth = GaugeMetricFamily("duduclaw_queue_depth", "Jobs that are due and not begun.", labels=["role"])
        workers = GaugeMetricFamily("duduclaw_workers", "Running workers, on all machines.", labels=["role"])
        for queue in queues():
            depth.add_metric([queue.role], queue.depth)
            workers.add_metric([queue.role], queue.workers)
        yield from (deliveries, depth, workers, *preview_metrics.families())


def _has_scrape_token(request: Request) -> bool:
    """A scraper cannot renew a JWT, so it has a token of its own, which opens nothing else."""
    token = settings.DUDUCLAW_METRICS_TOKEN
    return bool(token) and constant_time_compare(request.headers.get("Authorization", ""), f"Bearer {token}")


class MetricsView(APIView):
    def perform_authentication(self, request: Request) -> None:
        """Left to `check_permissions`: the scrape token is no JWT."""

    def check_permissions(self, request: Request) -> None:
        if not _has_scrape_token(request):
            if not request.user.is_authenticated:
                raise NotAuthenticated
            require_superuser(request)

    @extend_schema(operation_id="metrics", responses=responses({(200, "text/plain"): str}))
    def get(self, request: Request) -> HttpResponse:
        """For superusers, and for the bearer of DUDUCLAW_METRICS_TOKEN."""
        return HttpResponse(generate_latest(_Service()), content_type=CONTENT_TYPE_LATEST)
