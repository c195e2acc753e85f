"""The SQL that finds the line of a task's ledger that wrote a file.

A name alone does not show that, since another chat's file may bear it.
"""

from typing import Any

from django.db import models
from django.db.models import Exists, F, OuterRef, Q, Subquery, Value
from django.db.models.functions import Coalesce, Concat, Length, Right
from django.db.models.lookups import Exact

from artifacts.models.tasks import Change, window_holds
from artifacts.system.places import AGENTS_FOLDER, CHATS_FOLDER, NO_CHAT, UNKNOWN_CHAT

_IN_A_WORKSPACE = Q(place__startswith=f"{CHATS_FOLDER}/")


def matching_write(handed_over: models.QuerySet[Any], field: str) -> Coalesce:
    """For an Artifact: `field` of the change that wrote it, in a round that was open at its time."""
    moment = OuterRef("produced_at")
    named = (
        Change.objects.writes()
        .filter(
            window_holds(moment, "task__rounds__"), agent=OuterRef("agent"), name=OuterRef("display_name")
        )
        .annotate(began=F("task__rounds__claimed_at"), ended=F("task__rounds__reviewed_at"))
    )
    in_its_workspace = Q(place__startswith=Concat(Value(f"{CHATS_FOLDER}/"), OuterRef("chat"), Value("/")))
    tail = Concat(Value(f"/{AGENTS_FOLDER}/"), "agent", Value("/"), "place", output_field=models.TextField())
    at_its_path = Q(path=OuterRef("source_path")) | Q(
        Exact(Right(OuterRef("source_path"), Length(tail)), tail)
    )
    fits = at_its_path | (_goes_by_name(OuterRef("source_path"), OuterRef("chat")) & ~_IN_A_WORKSPACE)
    # A write stands for the first chat's file to follow it, unless the task has named another chat's as its own.
    rivals = _rivals(handed_over)
    ahead = rivals.filter(Q(produced_at__lte=OuterRef(moment)) | Q(link__task=OuterRef("task")))
    before = named.filter(in_its_workspace | (fits & ~Exists(ahead)), timestamp__lte=moment)
    # A runtime may report its changes only after the reply that delivered them.
    after = named.filter(in_its_workspace | (fits & ~Exists(rivals)), timestamp__gt=moment)
    nearest = (before.order_by("-timestamp"), after.order_by("timestamp"))
    return Coalesce(*(Subquery(changes.values(field)[:1]) for changes in nearest))


def _goes_by_name(source_path: OuterRef, chat: OuterRef) -> Q:
    """A file that came over the network has no path to compare, and one of no chat is nobody's to mistake."""
    pairs = ((source_path, ""), (chat, NO_CHAT), (chat, UNKNOWN_CHAT))
    return Q(
        *(
            Exact(Coalesce(column, Value(""), output_field=models.TextField()), value)
            for column, value in pairs
        ),
        _connector=Q.OR,
    )


def _rivals(handed_over: models.QuerySet[Any]) -> models.QuerySet[Any]:
    """For a Change: the other chats' files in its window that it may as well have written."""
    path, chat, sha256 = (OuterRef(OuterRef(name)) for name in ("source_path", "chat", "sha256"))
    in_window = Q(
        produced_at__gte=OuterRef("began"), produced_at__lte=Coalesce(OuterRef("ended"), "produced_at")
    )
    return handed_over.filter(
        unindexed(in_window & ~Q(chat=chat) & ~Q(sha256=sha256)),
        Q(link=None) | Q(link__task=OuterRef("task")),
        Q(source_path=path) | Q(source_path="") | _goes_by_name(path, chat),
        agent=OuterRef("agent"),
        display_name=OuterRef("name"),
    )


def unindexed(condition: Q) -> "Exact[int]":
    """`condition`, in a form for which the database will not leave the index of names."""
    return Exact(models.Case(models.When(condition, then=1), default=0), 1)
