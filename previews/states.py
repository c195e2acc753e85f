"""Whether files have a preview, for pages that list many. Asking starts no conversion."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.db import models
from django.utils.translation import gettext_lazy as _

from artifacts.documents.errors import Problem
from artifacts.models import Artifact
from artifacts.system.refusal import Refusal
from previews.cache import PDF, Entry
from previews.kinds import can_preview, is_laid_out
from previews.models import Conversion
from previews.office import installation

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

REASONS: "dict[str, StrOrPromise]" = {
    Problem.TOO_COMPLEX: _("The file is too large or too complex to preview."),
    Problem.UNSUPPORTED_TYPE: _("This type of file has no preview."),
    Problem.PASSWORD_PROTECTED: _("The file is protected by a password."),
    Problem.UNREADABLE: _("The file could not be read; it may be damaged."),
    Problem.LIBREOFFICE_MISSING: _("LibreOffice is not installed on the server."),
    Problem.TIMEOUT: _("Making the preview took too long."),
    Problem.BUSY: _("The server is busy with other previews. Try again shortly."),
    Problem.UNAVAILABLE: _("The server could not make the preview. Try again later."),
    "missing": _("The file is missing from the archive."),
}


class State(models.TextChoices):
    READY = "ready", _("Ready")
    CONVERTING = "converting", _("Converting")
    NOT_CONVERTED = "not_converted", _("Not converted yet")
    FAILED = "failed", _("Failed")
    UNSUPPORTED = "unsupported", _("No preview")


@dataclass(frozen=True)
class Preview:
    state: State
    reason: "StrOrPromise" = ""


def previews_of(artifacts: Iterable[Artifact]) -> dict[int, Preview]:
    """By primary key, in one query."""
    files = list(artifacts)
    rows = {row.artifact_id: row for row in Conversion.objects.filter(artifact__in=files)}
    return {file.pk: _preview_of(file, rows.get(file.pk)) for file in files}


def _preview_of(artifact: Artifact, row: Conversion | None) -> Preview:
    if not can_preview(artifact.format):
        return Preview(State.UNSUPPORTED, REASONS[Problem.UNSUPPORTED_TYPE])
    try:
        entry = Entry.current(artifact)
    except Refusal:
        return Preview(State.FAILED, REASONS["missing"])
    if not is_laid_out(artifact.format) or entry.holds(PDF):
        return Preview(State.READY)
    if row and row.state == Conversion.State.PENDING:
        return Preview(State.CONVERTING)
    failure = row.failure_of(entry.stamp) if row else None
    if failure is None or (failure.problem is Problem.LIBREOFFICE_MISSING and installation.find()):
        return Preview(State.NOT_CONVERTED)
    return Preview(State.FAILED, REASONS[failure.problem])
