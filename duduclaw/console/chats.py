"""Finds a chat by what a person remembers of it."""

from django.db.models import Q, QuerySet

from delivery.models import Chat


def chats_matching(chats: QuerySet[Chat], typed: str) -> QuerySet[Chat]:
    """Newest first."""
    named = Q(name__icontains=typed) | Q(external_id__icontains=typed)
    return chats.filter(named).select_related("channel").order_by("-pk")
