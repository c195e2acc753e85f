"""Which task a file belongs to, and whether that is known or only inferred."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db import models
from django.db.models import Exists, OuterRef, Subquery, Value
from django.utils.translation import gettext_lazy as _

from artifacts.models import Artifact, Change, Round, Task
from artifacts.models.files import FROM_AGENT, round_that_wrote
from artifacts.models.tasks import round_around, window_holds


class Attribution(models.TextChoices):
    EXACT = "exact", _("Exact")
    INFERRED = "inferred", _("Inferred")


@dataclass(frozen=True)
class Link:
    task: Task
    round: int | None
    attribution: Attribution

    @property
    def inferred(self) -> bool:
        return self.attribution is Attribution.INFERRED


def links_of(artifacts: Iterable[Artifact], within: str | None = None) -> dict[int, Link]:
    """The link of each file that has one, by primary key, in three queries.

    Windows can overlap. For files that were chosen by `of_task(within)`, that task is the one named.
    """
    in_a_ledger = Exists(Change.objects.filter(agent=OuterRef("agent"), name=OuterRef("display_name")))
    files = Artifact.objects.filter(pk__in=[artifact.pk for artifact in artifacts])
    links: dict[int, Link] = {}
    # Chosen here: given a condition on the origin, SQLite would walk every file that has it.
    inferable: dict[int, bool] = {}
    for file in files.select_related("link__task").annotate(in_a_ledger=in_a_ledger):
        if stored := getattr(file, "link", None):
            links[file.pk] = Link(stored.task, stored.round, Attribution.EXACT)
        elif file.origin in FROM_AGENT:
            inferable[file.pk] = file.in_a_ledger  # type: ignore[attr-defined]
    own = Round.objects.filter(window_holds(OuterRef("produced_at")), task=within)
    around = Subquery(own.order_by("-number").values("pk")[:1]) if within else round_around()
    # Most files are in no ledger, and writing that SQL takes longer than all the rest.
    writer = round_that_wrote() if any(inferable.values()) else Value(0)
    # 0 is no row's key. With it each query is always made, so every page costs the same.
    placed = list(Artifact.objects.filter(pk__in=[0, *inferable]).values_list("pk", writer, around))
    wanted = {0} | {wrote or open_then or 0 for _pk, wrote, open_then in placed}
    rounds = {round.pk: round for round in Round.objects.filter(pk__in=wanted).select_related("task")}
    for pk, wrote, open_then in placed:
        if round := rounds.get(wrote or open_then):
            attribution = Attribution.EXACT if wrote else Attribution.INFERRED
            links[pk] = Link(round.task, None if round.imported else round.number, attribution)
    return links


def link_of(artifact: Artifact) -> Link | None:
    return links_of([artifact]).get(artifact.pk)
