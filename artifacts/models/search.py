"""The text of documents, and how each database looks a term up in it. A migration builds the indexes."""

from typing import Any, Self

from django.db import connection, models
from django.db.models import OuterRef, Q, Subquery, Value
from django.db.models.expressions import RawSQL
from django.db.models.functions import Concat, StrIndex
from django.db.models.lookups import GreaterThan

from artifacts.models.leases import Leased
from artifacts.models.search_tokens import Term, fold

PAGE_ATTEMPTS = 3


class FoldedNameField(models.TextField[str, str]):
    """`display_name` as a search compares it. Filled by every insert, bulk ones included."""

    def pre_save(self, model_instance: Any, add: bool) -> str:
        return fold(model_instance.display_name)


class SearchText(models.Model):
    artifact = models.OneToOneField(
        "artifacts.Artifact", models.CASCADE, primary_key=True, related_name="search_text"
    )
    tokens = models.TextField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"text of file {self.pk}"


_PENDING = Q(page__gt=0, attempts_left__gt=0)


class ScanQuerySet(models.QuerySet["Scan"]):
    def pending(self) -> Self:
        return self.filter(_PENDING)

    def in_turn(self) -> Self:
        return self.order_by("is_backlog", "pages_read", "-pk")


class Scan(Leased):
    """How far OCR has come with a file that needs it. The words are added to its `SearchText`."""

    artifact = models.OneToOneField(
        "artifacts.Artifact", models.CASCADE, primary_key=True, related_name="scan"
    )
    is_backlog = models.BooleanField(default=False)
    page = models.PositiveIntegerField(default=1, help_text="The next to be read, or 0 at the end.")
    attempts_left = models.PositiveSmallIntegerField(default=PAGE_ATTEMPTS, help_text="For that page.")
    looks_ahead = models.BooleanField(default=True, help_text="If not, every page is tried in its turn.")
    pages_read = models.PositiveIntegerField(default=0)
    pages_failed = models.PositiveIntegerField(default=0)
    unread_from = models.PositiveIntegerField(default=0, help_text="The page at which a limit ended it.")

    objects = ScanQuerySet.as_manager()

    class Meta:
        default_permissions = ()
        indexes = [
            models.Index(
                fields=["is_backlog", "pages_read", "-artifact"], condition=_PENDING, name="scans_in_turn"
            ),
            models.Index(fields=["lease_until"], name="scans_at_work"),
        ]

    def __str__(self) -> str:
        return f"scan of file {self.pk}"


def text_holds(term: Term) -> Q:
    """A condition on Artifact. Tokens hold only letters and digits, so they need no escaping."""
    phrase = " ".join(term.tokens)
    if connection.vendor == "sqlite":
        match = f'"{phrase}"' + ("*" if term.open_ended else "")
        return Q(pk__in=RawSQL("SELECT rowid FROM artifacts_fts WHERE artifacts_fts MATCH %s", [match]))
    every = " & ".join(f"'{token}'" for token in term.tokens) + (":*" if term.open_ended else "")
    sql = "SELECT artifact_id FROM artifacts_searchtext WHERE vocabulary @@ %s::tsquery"
    candidates = Q(pk__in=RawSQL(sql, [every]))
    if len(term.tokens) == 1:
        return candidates
    # A tsvector forgets positions late in a long text, so the order of the tokens is confirmed in the text.
    padded = Concat(Value(" "), "tokens", Value(" "), output_field=models.TextField())
    position = StrIndex(padded, Value(f" {phrase}" if term.open_ended else f" {phrase} "))
    own = SearchText.objects.filter(pk=OuterRef("pk")).values(position=position)
    return candidates & Q(GreaterThan(Subquery(own), 0))
