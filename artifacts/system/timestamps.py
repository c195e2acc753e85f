"""Reads the ways in which a caller or a ledger writes a point in time."""

import re
from datetime import UTC, datetime, timedelta, tzinfo

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_DATE = re.compile(r"\d{4}-\d\d-\d\d", re.ASCII)
# In a query string an unescaped "+08:00" arrives as " 08:00".
_SPACE_FOR_PLUS = re.compile(r"(:\d\d[.\d]*) (\d\d:?\d\d)$")


def from_millis(millis: int) -> datetime:
    return _EPOCH + timedelta(milliseconds=millis)


def parse_moment(text: str, zone: tzinfo = UTC, *, last: bool = False) -> datetime:
    """Epoch milliseconds, or an ISO date or time, read in `zone` if it names none. Raises `ValueError`.

    A date or a millisecond is a span: its first instant is given, or else its `last`.
    """
    text = text.strip().upper()
    try:
        if text.isdecimal():
            moment, span = from_millis(int(text)), timedelta(milliseconds=1)
        else:
            moment = datetime.fromisoformat(_SPACE_FOR_PLUS.sub(r"\1+\2", text) if " " in text else text)
            span = timedelta(days=1) if _DATE.fullmatch(text) else timedelta.resolution
        moment = moment if moment.tzinfo else moment.replace(tzinfo=zone)
        return (moment + (span - timedelta.resolution) if last else moment).astimezone(UTC)
    except OverflowError as error:
        raise ValueError("out of range") from error
