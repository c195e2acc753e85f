"""Pages through rows, newest first, by a cursor: the last page costs what the first does, and none shifts."""

import base64
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any, TypeVar

from django.db.models import Model, Q, QuerySet
from django.http import HttpRequest
from rest_framework import serializers
from rest_framework.utils.urls import replace_query_param

from artifacts.http.errors import ApiError
from artifacts.system.names import showable

DEFAULT_LIMIT = 100
MAX_LIMIT = 1000
_END_OF_TIME = datetime.max.replace(tzinfo=UTC)
Row = TypeVar("Row", bound=Model)


class PageQuery(serializers.Serializer[Any]):
    limit = serializers.IntegerField(
        min_value=1, default=DEFAULT_LIMIT, help_text=f"A page holds no more than {MAX_LIMIT} in any case."
    )
    cursor = serializers.CharField(required=False, help_text="Comes with the URL in `next`.")


def page_of(
    request: HttpRequest, query: Mapping[str, Any], time_field: str, *sources: QuerySet[Row]
) -> tuple[list[Row], str | None]:
    """A page of the rows of all `sources`, which do not overlap, and the URL of the next page."""
    limit = min(query["limit"], MAX_LIMIT)
    rows: list[Row] = []
    for source in sources:
        rest = _after(source, time_field, query["cursor"]) if "cursor" in query else _all(source, time_field)
        rows += rest.order_by(f"-{time_field}", "-pk")[: limit + 1]
    # One source is left as the database ordered it, since its collation may not be Python's.
    if len(sources) > 1:
        rows.sort(key=lambda row: (getattr(row, time_field), row.pk), reverse=True)
    if len(rows) <= limit:
        return rows, None
    last = rows[limit - 1]
    cursor = base64.urlsafe_b64encode(f"{getattr(last, time_field).isoformat()} {last.pk}".encode())
    return rows[:limit], replace_query_param(request.build_absolute_uri(), "cursor", cursor.decode())


def _all(rows: QuerySet[Row], time_field: str) -> QuerySet[Row]:
    """Every row passes. Without a bound on the time, SQLite sorts all the rows of a member's agents."""
    return rows.filter(**{f"{time_field}__lte": _END_OF_TIME})


def _after(rows: QuerySet[Row], time_field: str, cursor: str) -> QuerySet[Row]:
    try:
        written, key = showable(base64.urlsafe_b64decode(cursor).decode()).split(" ", 1)
        time = datetime.fromisoformat(written).astimezone(UTC)
        return rows.filter(
            Q(**{f"{time_field}__lte": time}), Q(**{f"{time_field}__lt": time}) | Q(pk__lt=key)
        )
    except (ValueError, OverflowError) as error:
        raise ApiError(400, "invalid", "cursor: Use the URL in `next` as it is.") from error
