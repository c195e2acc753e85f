"""What the Files page can be narrowed by. Tasks and chats are looked up as one types, never listed whole."""

from datetime import date, datetime, time, timedelta
from typing import Any

from django import forms
from django.db import models
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from artifacts.models import Agent, Artifact, Origin, Task
from artifacts.models.files import ArtifactQuerySet
from artifacts.models.search_tokens import MAX_QUERY_CHARS
from artifacts.system.file_types import FORMATS, Family
from delivery.models import Arrival, Chat, Delivery
from duduclaw.console.templatetags.console import agent_name, chat_name

_FAMILIES = {
    Family.DOCUMENT: _("Documents"),
    Family.SHEET: _("Spreadsheets"),
    Family.SLIDES: _("Presentations"),
    Family.PDF: "PDF",
    Family.IMAGE: _("Images"),
    Family.OTHER: _("Other files"),
}
_STORED_ORIGINS = [(origin.value, origin.label) for origin in Origin if origin != Origin.PRODUCED]


class Period(models.TextChoices):
    TODAY = "today", _("Today")
    THIS_WEEK = "this_week", _("This week")
    LAST_WEEK = "last_week", _("Last week")
    THIRTY_DAYS = "30_days", _("Last 30 days")
    CHOSEN = "chosen", _("Choose dates…")

    def days(self, today: date) -> tuple[date, date] | None:
        """The first and the last. A week begins on Monday."""
        monday = today - timedelta(today.weekday())
        return {
            Period.TODAY: (today, today),
            Period.THIS_WEEK: (monday, today),
            Period.LAST_WEEK: (monday - timedelta(7), monday - timedelta(1)),
            Period.THIRTY_DAYS: (today - timedelta(29), today),
        }.get(self)


def _day(label: Any) -> forms.DateField:
    return forms.DateField(label=label, required=False, widget=forms.DateInput({"type": "date"}))


class FileFilter(forms.Form):
    q = forms.CharField(label=_("Search"), required=False, max_length=MAX_QUERY_CHARS)
    origin = forms.ChoiceField(
        label=_("origin"), required=False, choices=[("", _("Any origin")), *_STORED_ORIGINS]
    )
    type = forms.ChoiceField(
        label=_("type"), required=False, choices=[("", _("Any type")), *_FAMILIES.items()]
    )
    period = forms.ChoiceField(
        label=_("time"), required=False, choices=[("", _("Any time")), *Period.choices]
    )
    since = _day(_("From"))
    until = _day(_("To"))

    def __init__(self, request: HttpRequest) -> None:
        data = request.GET.copy()
        if not data.get("period") and (data.get("since") or data.get("until")):
            data["period"] = Period.CHOSEN
        super().__init__(data, auto_id="filter-%s")
        self.user = user = request.user
        own = Agent.objects.visible_to(user).values_list("pk", flat=True)
        agents = [("", _("Any agent")), *((agent, agent_name(agent)) for agent in own)]
        self.fields["agent"] = forms.ChoiceField(label=_("agent"), required=False, choices=agents)
        for name, label, model in (("task_id", _("task"), Task), ("chat", _("chat"), Chat)):
            self.fields[name] = forms.ModelChoiceField(
                model.objects.visible_to(user), label=label, required=False, widget=forms.HiddenInput
            )

    @property
    def narrows(self) -> bool:
        return bool(self.errors) or any(self.cleaned_data.values())

    @property
    def chat_label(self) -> str:
        chat = self.cleaned_data.get("chat")
        return chat_name(chat) if chat else ""

    def sources(self) -> list[ArtifactQuerySet]:
        """The files that pass, in parts that do not overlap. A filter that is not understood passes none."""
        if not self.is_valid():
            return [Artifact.objects.none()]
        asked = self.cleaned_data
        files = Artifact.objects.listed_for(self.user, asked["agent"], asked["origin"])
        files = _of_family(files, asked["type"]).filter(**self._times()).search(asked["q"])
        if chat := asked["chat"]:
            sent = Delivery.objects.filter(reply__chat=chat).order_by().values("artifact")
            received = Arrival.objects.filter(turn__chat=chat).order_by().values("artifact")
            own = Artifact.objects.filter(chat=chat.key).values("pk")
            files = files.filter(pk__in=sent.union(received, own, all=True))
        task = asked["task_id"]
        return [files.filter(link__task=task), files.in_windows_of(task.pk)] if task else [files]

    def _times(self) -> dict[str, datetime]:
        asked = self.cleaned_data
        named = Period(asked["period"]).days(timezone.localdate()) if asked["period"] else None
        first, last = named or (asked["since"], asked["until"])
        bounds = {"produced_at__gte": (first, time.min), "produced_at__lte": (last, time.max)}
        zone = timezone.get_current_timezone()
        # The calendar's first and last days overflow when turned into UTC, and exclude nothing worth having.
        return {
            lookup: datetime.combine(min(max(day, date(2, 1, 1)), date(9998, 1, 1)), clock, zone)
            for lookup, (day, clock) in bounds.items()
            if day
        }


def _of_family(files: ArtifactQuerySet, family: str) -> ArtifactQuerySet:
    if not family:
        return files
    if family == Family.OTHER:
        return files.exclude(extension__in=[name for name, kind in FORMATS.items() if kind.family != family])
    return files.filter(extension__in=[name for name, kind in FORMATS.items() if kind.family == family])
