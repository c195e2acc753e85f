"""The record of an erased chat."""

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("artifacts", "0004_places_of_changes"),
    ]

    operations = [
        migrations.CreateModel(
            name="ChatTombstone",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("chat", models.CharField(help_text="Its key, which a new start has again.", max_length=40)),
                ("erased_by", models.CharField(max_length=255, verbose_name="erased by")),
                (
                    "erased_at",
                    models.DateTimeField(default=django.utils.timezone.now, verbose_name="erased at"),
                ),
                ("rows_gone", models.BooleanField(default=False, editable=False)),
                ("files_gone", models.BooleanField(default=False, editable=False)),
                (
                    "clues",
                    models.JSONField(
                        default=dict, editable=False, help_text="To its files outside its workspace."
                    ),
                ),
                (
                    "watched_until",
                    models.DateTimeField(
                        editable=False,
                        help_text="Until then, work that was under way may still leave something.",
                        null=True,
                    ),
                ),
                (
                    "finished",
                    models.BooleanField(
                        default=False, editable=False, help_text="The database is scrubbed, too."
                    ),
                ),
                (
                    "agent",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="chat_tombstones",
                        to="artifacts.agent",
                        verbose_name="agent",
                    ),
                ),
            ],
            options={
                "verbose_name": "erased chat",
                "verbose_name_plural": "erased chats",
                "default_permissions": ["view"],
                "constraints": [
                    models.UniqueConstraint(fields=("chat", "erased_at"), name="one_row_per_chat_erasure")
                ],
            },
        ),
    ]
