"""Gives each chat its key, and each archived file the chat that its records show. Backfill then tells the journal."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.db import migrations
from django.db.models import Min, Q

from artifacts.system.places import EVERY_CHAT, NO_CHAT, TURN_KEY_PREFIX, chat_key

BATCH = 500


def record_chats(apps: Any, schema_editor: Any) -> None:
    chats = apps.get_model("delivery", "Chat").objects
    for pk, agent_id, channel_id, external_id in list(
        chats.values_list("pk", "agent", "channel", "external_id")
    ):
        chats.filter(pk=pk).update(key=chat_key(agent_id, channel_id or "web", external_id))
    files = apps.get_model("artifacts", "Artifact").objects.exclude(predates_ledger=True)
    by_chat = defaultdict(list)
    for pk, key in dict(_evidence(apps)).items():
        by_chat[key].append(pk)
    for key, pks in by_chat.items():
        for start in range(0, len(pks), BATCH):
            files.filter(pk__in=pks[start : start + BATCH]).update(chat=key)
    # A row that is older than the first user was rebuilt from the journal, and lost the records that would tell.
    users = apps.get_model(settings.AUTH_USER_MODEL).objects
    if since := users.aggregate(first=Min("date_joined"))["first"]:
        rest = files.filter(chat="", produced_at__gte=since)
        by_staff = Q(
            origin="uploaded", channel="web", sender__in=users.filter(is_staff=True).values("username")
        )
        rest.filter(by_staff).update(chat=EVERY_CHAT)
        rest.filter(origin="swept", channel="").update(chat=NO_CHAT)
    # Each is an order in the old form, for a request that ended with the old process.
    apps.get_model("delivery", "Errand").objects.all().delete()


def _evidence(apps: Any) -> Iterator[tuple[int, str]]:
    """A file and a key. Of several for one file, the last holds."""
    handed_over = (
        apps.get_model("delivery", "Delivery")
        .objects.filter(artifact__origin__in=["declared", "swept"])
        .exclude(artifact__agent="_shared")
        .exclude(status="held")
        .exclude(trigger="staff")
    )
    arrivals = apps.get_model("delivery", "Arrival").objects.exclude(artifact=None)
    for rows in (
        handed_over.order_by("-pk").values_list("artifact", "reply__chat__key", "reply__turn"),
        arrivals.values_list("artifact", "turn__chat__key", "turn"),
    ):
        for pk, key, turn_id in rows.iterator():
            yield pk, key or (TURN_KEY_PREFIX + turn_id.hex if turn_id else NO_CHAT)


class Migration(migrations.Migration):
    dependencies = [
        ("delivery", "0002_workspaces"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [migrations.RunPython(record_chats)]
