"""What Prometheus is told about conversions."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate

from django.db.models import F
from prometheus_client.core import GaugeMetricFamily, HistogramMetricFamily, Metric

from previews.models import Conversion, Timing

CONVERTED = "converted"
BOUNDS = (0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0, 30.0, 60.0)


def record(outcome: str, seconds: float) -> None:
    """`outcome` is `CONVERTED` or an error code."""
    timing, _ = Timing.objects.get_or_create(outcome=outcome, bucket=bisect_left(BOUNDS, seconds))
    Timing.objects.filter(pk=timing.pk).update(count=F("count") + 1, seconds=F("seconds") + seconds)


def waiting() -> int:
    return Conversion.objects.waiting().count()


def families() -> Iterator[Metric]:
    histogram = HistogramMetricFamily(
        "duduclaw_conversion_seconds", "Time taken to convert a file for its preview.", labels=["outcome"]
    )
    timings = list(Timing.objects.all())
    for outcome in sorted({CONVERTED, *(timing.outcome for timing in timings)}):
        own = {timing.bucket: timing for timing in timings if timing.outcome == outcome}
        counts = accumulate(own[bucket].count if bucket in own else 0 for bucket in range(len(BOUNDS) + 1))
        buckets = list(zip([*map(str, BOUNDS), "+Inf"], counts, strict=True))
        histogram.add_metric([outcome], buckets, sum(timing.seconds for timing in own.values()))
    yield histogram
    yield GaugeMetricFamily(
        "duduclaw_conversions_waiting", "Conversions that no worker has begun.", waiting()
    )
