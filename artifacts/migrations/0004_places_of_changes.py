"""Records where below its agent's directory each change was made."""

from typing import Any

from django.db import migrations

import artifacts.models.tasks

BATCH = 500


def record_places(apps: Any, schema_editor: Any) -> None:
    changes = apps.get_model("artifacts", "Change").objects
    last = 0
    while batch := list(changes.exclude(op="shell").filter(pk__gt=last).order_by("pk")[:BATCH]):
        for change in batch:
            change.place = artifacts.models.tasks.place_of(change.agent_id, change.path)
        changes.bulk_update(batch, ["place"])
        last = batch[-1].pk


class Migration(migrations.Migration):
    dependencies = [("artifacts", "0003_chats")]

    operations = [
        migrations.AddField(
            model_name="change",
            name="place",
            field=artifacts.models.tasks.PlaceField(blank=True, editable=False),
        ),
        migrations.RunPython(record_places, migrations.RunPython.noop),
    ]
