"""Keeps how far OCR has come with each file, and has the PDFs and pictures that are there read again."""

import django.db.models.deletion
from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

MAY_BE_SCANS = ("pdf", "png", "jpg", "jpeg", "gif", "webp", "bmp", "tif", "tiff", "heic", "heif")


def read_again(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    """Each keeps its search text until then."""
    files = apps.get_model("artifacts", "Artifact").objects.using(editor.connection.alias)
    files.filter(extension__in=MAY_BE_SCANS, pruned_at=None).update(read_attempts_left=3)


class Migration(migrations.Migration):
    dependencies = [
        ("artifacts", "0007_job_names"),
    ]

    operations = [
        migrations.CreateModel(
            name="Scan",
            fields=[
                ("lease_owner", models.CharField(blank=True, editable=False, max_length=32)),
                ("leased_at", models.DateTimeField(editable=False, null=True)),
                ("lease_until", models.DateTimeField(editable=False, null=True)),
                (
                    "artifact",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="scan",
                        serialize=False,
                        to="artifacts.artifact",
                    ),
                ),
                ("is_backlog", models.BooleanField(default=False)),
                (
                    "page",
                    models.PositiveIntegerField(default=1, help_text="The next to be read, or 0 at the end."),
                ),
                ("attempts_left", models.PositiveSmallIntegerField(default=3, help_text="For that page.")),
                (
                    "looks_ahead",
                    models.BooleanField(default=True, help_text="If not, every page is tried in its turn."),
                ),
                ("pages_read", models.PositiveIntegerField(default=0)),
                ("pages_failed", models.PositiveIntegerField(default=0)),
                (
                    "unread_from",
                    models.PositiveIntegerField(default=0, help_text="The page at which a limit ended it."),
                ),
            ],
            options={
                "default_permissions": (),
                "indexes": [
                    models.Index(
                        condition=models.Q(("attempts_left__gt", 0), ("page__gt", 0)),
                        fields=["is_backlog", "pages_read", "-artifact"],
                        name="scans_in_turn",
                    ),
                    models.Index(fields=["lease_until"], name="scans_at_work"),
                ],
            },
        ),
        migrations.RunPython(read_again, migrations.RunPython.noop),
    ]
