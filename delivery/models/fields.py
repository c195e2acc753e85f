"""A text column for what agents and people write, which may hold the NUL that PostgreSQL cannot store."""

from typing import Any

from django.db import models

_ESCAPE = "\uffff"


class ExactTextField(models.TextField[str, str]):
    def get_prep_value(self, value: Any) -> Any:
        text = super().get_prep_value(value)
        return text and text.replace(_ESCAPE, _ESCAPE + "1").replace("\0", _ESCAPE + "0")

    def from_db_value(self, value: str | None, expression: Any, connection: Any) -> str | None:
        return value and value.replace(_ESCAPE + "0", "\0").replace(_ESCAPE + "1", _ESCAPE)
