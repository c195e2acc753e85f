"""Links a resend to its delivery, and marks the notes in waiting messages so that they can be kept true."""

from pathlib import PurePosixPath
from typing import Any

import django.db.models.deletion
from django.db import migrations, models

NOTE_SIGNS = ("⚠️", "⏳", "🔗")


def mark_notes(apps: Any, schema_editor: Any) -> None:
    for message in list(apps.get_model("delivery", "Message").objects.exclude(next_attempt_at=None)):
        told = list(message.reply.deliveries.exclude(told=""))
        paragraphs = message.text.split("\n\n")
        while (
            paragraphs and paragraphs[-1].startswith(NOTE_SIGNS) and paragraphs[-1] not in message.reply.text
        ):
            note = paragraphs.pop()
            named = {str(each.pk): each.told for each in told if _name(each) in note.partition("\n")[0]}
            if not named:
                break
            message.tells |= named
            message.note_lines += note.count("\n") + 2
        message.save(update_fields=["tells", "note_lines"])


def _name(delivery: Any) -> str:
    return str(delivery.artifact.display_name if delivery.artifact else PurePosixPath(delivery.path).name)


class Migration(migrations.Migration):
    dependencies = [("delivery", "0004_files_into_workspaces")]

    operations = [
        migrations.AddField(
            model_name="delivery",
            name="resend_of",
            field=models.OneToOneField(
                help_text="Staff sent that one again.",
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="resent_as",
                to="delivery.delivery",
            ),
        ),
        migrations.AddField(
            model_name="message",
            name="note_lines",
            field=models.PositiveIntegerField(
                default=0,
                help_text="How many of the last lines of `text` are notes. An erasure changes no line's place.",
            ),
        ),
        migrations.AddField(
            model_name="message",
            name="tells",
            field=models.JSONField(
                default=dict, help_text="The status that its notes give each delivery, by id."
            ),
        ),
        migrations.RunPython(mark_notes, migrations.RunPython.noop),
    ]
