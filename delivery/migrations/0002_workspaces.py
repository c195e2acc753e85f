import django.db.models.deletion
from django.db import migrations, models

import delivery.models.chats


class Migration(migrations.Migration):
    dependencies = [
        ("artifacts", "0003_chats"),
        ("delivery", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="chat",
            name="key",
            field=delivery.models.chats.ChatKeyField(
                db_index=True, default="", editable=False, max_length=40
            ),
            preserve_default=False,
        ),
        migrations.AddField(
            model_name="profile",
            name="read_paths",
            field=models.JSONField(
                default=list, editable=False, help_text="Further folders that it may read."
            ),
        ),
        migrations.AddField(
            model_name="profile",
            name="shared_workspace",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddField(
            model_name="profile",
            name="unconfined",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddField(
            model_name="profile",
            name="write_paths",
            field=models.JSONField(default=list, editable=False, help_text="And that it may write to."),
        ),
        migrations.CreateModel(
            name="Document",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("path", models.TextField(help_text="Relative to the agent's directory.")),
                (
                    "sha256",
                    models.CharField(help_text="Other bytes at that path are another file.", max_length=64),
                ),
                (
                    "chat",
                    models.CharField(blank=True, help_text="Empty until it is delivered.", max_length=40),
                ),
                (
                    "agent",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="documents",
                        to="artifacts.agent",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
                "constraints": [
                    models.UniqueConstraint(fields=("agent", "path"), name="one_document_per_path")
                ],
            },
        ),
    ]
