"""Serializer fields for what DRF's own would alter or let through."""

from typing import Any

from rest_framework import serializers
from rest_framework.validators import ProhibitSurrogateCharactersValidator


class ExactText(serializers.CharField):
    """What someone wrote, as they wrote it: blank, with its spaces, with NUL. A number is not a text."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(allow_blank=True, trim_whitespace=False, **kwargs)
        self.validators = [ProhibitSurrogateCharactersValidator()]

    def to_internal_value(self, data: Any) -> str:
        if not isinstance(data, str):
            self.fail("invalid")
        return data
