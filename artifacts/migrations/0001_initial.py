import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import artifacts.models.search
import artifacts.models.tasks


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Artifact",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=255, verbose_name="archive name")),
                ("display_name", models.CharField(max_length=255, verbose_name="name")),
                ("extension", models.CharField(blank=True, max_length=16, verbose_name="type")),
                ("size", models.BigIntegerField(verbose_name="size")),
                ("mtime", models.BigIntegerField(help_text="Of the archived copy, in epoch milliseconds.")),
                ("sha256", models.CharField(blank=True, max_length=64, verbose_name="SHA-256")),
                (
                    "origin",
                    models.CharField(
                        choices=[
                            ("declared", "Declared"),
                            ("swept", "Swept"),
                            ("uploaded", "Uploaded"),
                            ("produced", "Produced"),
                            ("unknown", "Unknown"),
                        ],
                        default="unknown",
                        max_length=16,
                        verbose_name="origin",
                    ),
                ),
                ("produced_at", models.DateTimeField(default=django.utils.timezone.now, verbose_name="time")),
                ("source_path", models.TextField(blank=True, verbose_name="written at")),
                ("channel", models.CharField(blank=True, max_length=64, verbose_name="channel")),
                ("sender", models.CharField(blank=True, max_length=255, verbose_name="sender")),
                (
                    "predates_ledger",
                    models.BooleanField(
                        default=False,
                        help_text="Archived by something else, so that no delivery here says what became of it.",
                    ),
                ),
                (
                    "pruned_at",
                    models.DateTimeField(
                        help_text="The copy went; its provenance stays.", null=True, verbose_name="pruned"
                    ),
                ),
                ("folded_name", artifacts.models.search.FoldedNameField(editable=False)),
                ("read_attempts_left", models.PositiveSmallIntegerField(default=3, editable=False)),
            ],
            options={
                "verbose_name": "file",
                "verbose_name_plural": "files",
                "permissions": [
                    ("upload_artifact", "Can upload files"),
                    ("send_artifact", "Can send files to chats"),
                    ("erase_artifact", "Can erase files"),
                ],
                "default_permissions": ["view"],
            },
        ),
        migrations.CreateModel(
            name="Agent",
            fields=[
                (
                    "id",
                    models.CharField(
                        max_length=64,
                        primary_key=True,
                        serialize=False,
                        validators=[
                            django.core.validators.RegexValidator(
                                "^[A-Za-z0-9_-]{1,64}\\Z",
                                "Use 1 to 64 letters, digits, hyphens or underscores.",
                            )
                        ],
                        verbose_name="id",
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, editable=False, verbose_name="created"
                    ),
                ),
                (
                    "members",
                    models.ManyToManyField(
                        blank=True, related_name="agents", to=settings.AUTH_USER_MODEL, verbose_name="members"
                    ),
                ),
            ],
            options={
                "verbose_name": "agent",
                "verbose_name_plural": "agents",
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="ApiKey",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("label", models.CharField(blank=True, max_length=100, verbose_name="label")),
                ("hint", models.CharField(editable=False, max_length=10, verbose_name="begins with")),
                ("digest", models.CharField(editable=False, max_length=64, unique=True)),
                (
                    "created_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, editable=False, verbose_name="created"
                    ),
                ),
                ("revoked_at", models.DateTimeField(editable=False, null=True, verbose_name="revoked")),
                (
                    "agent",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="api_keys",
                        to="artifacts.agent",
                        verbose_name="agent",
                    ),
                ),
            ],
            options={
                "verbose_name": "API key",
                "verbose_name_plural": "API keys",
            },
        ),
        migrations.CreateModel(
            name="SearchText",
            fields=[
                (
                    "artifact",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="search_text",
                        serialize=False,
                        to="artifacts.artifact",
                    ),
                ),
                ("tokens", models.TextField()),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.AddField(
            model_name="artifact",
            name="agent",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="artifacts",
                to="artifacts.agent",
                verbose_name="agent",
            ),
        ),
        migrations.CreateModel(
            name="Task",
            fields=[
                (
                    "id",
                    models.CharField(
                        max_length=128,
                        primary_key=True,
                        serialize=False,
                        validators=[
                            django.core.validators.RegexValidator(
                                "^(?!\\.+\\Z)[^/\\x00-\\x1f]+\\Z", "A task id holds no slash."
                            )
                        ],
                        verbose_name="id",
                    ),
                ),
                ("title", models.TextField(blank=True, verbose_name="title")),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, verbose_name="created"),
                ),
                (
                    "agent",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="tasks",
                        to="artifacts.agent",
                        verbose_name="agent",
                    ),
                ),
            ],
            options={
                "verbose_name": "task",
                "verbose_name_plural": "tasks",
            },
        ),
        migrations.CreateModel(
            name="Round",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField(verbose_name="round")),
                (
                    "claimed_at",
                    models.DateTimeField(default=django.utils.timezone.now, verbose_name="claimed"),
                ),
                ("reviewed_at", models.DateTimeField(null=True, verbose_name="reviewed")),
                (
                    "imported",
                    models.BooleanField(
                        default=False, help_text="One window for all the rounds up to `number`."
                    ),
                ),
                (
                    "archiving_due",
                    models.BooleanField(default=False, help_text="Reviewed; its files are yet to be kept."),
                ),
                (
                    "agent",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="rounds",
                        to="artifacts.agent",
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rounds",
                        to="artifacts.task",
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="Change",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("timestamp", models.DateTimeField(default=django.utils.timezone.now)),
                ("path", models.TextField(help_text="For `shell`, the command line.")),
                ("name", artifacts.models.tasks.BasenameField(editable=False, max_length=255)),
                (
                    "op",
                    models.CharField(
                        choices=[
                            ("write", "Write"),
                            ("edit", "Edit"),
                            ("delete", "Delete"),
                            ("shell", "Shell"),
                        ],
                        max_length=8,
                    ),
                ),
                ("success", models.BooleanField(default=True)),
                ("round", models.PositiveIntegerField(null=True)),
                (
                    "fingerprint",
                    models.BigIntegerField(
                        help_text="Of the line it was imported from.", null=True, unique=True
                    ),
                ),
                (
                    "refusal",
                    models.JSONField(
                        help_text="Why review could not archive the file: cause, detail.", null=True
                    ),
                ),
                (
                    "agent",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="changes",
                        to="artifacts.agent",
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="changes",
                        to="artifacts.task",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Tombstone",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("sha256", models.CharField(db_index=True, max_length=64, verbose_name="SHA-256")),
                (
                    "copy_digest",
                    models.CharField(db_index=True, help_text="Of its archive name.", max_length=64),
                ),
                (
                    "name_digest",
                    models.CharField(
                        blank=True, help_text="Of a real name that went with it.", max_length=64
                    ),
                ),
                ("erased_by", models.CharField(max_length=255, verbose_name="erased by")),
                (
                    "erased_at",
                    models.DateTimeField(default=django.utils.timezone.now, verbose_name="erased at"),
                ),
                ("with_working_copy", models.BooleanField(default=False, editable=False)),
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
                        related_name="tombstones",
                        to="artifacts.agent",
                        verbose_name="agent",
                    ),
                ),
                (
                    "artifact",
                    models.OneToOneField(
                        editable=False,
                        help_text="Until its row is gone.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        to="artifacts.artifact",
                    ),
                ),
            ],
            options={
                "verbose_name": "erased file",
                "verbose_name_plural": "erased files",
                "default_permissions": ["view"],
            },
        ),
        migrations.CreateModel(
            name="TaskLink",
            fields=[
                (
                    "artifact",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="link",
                        serialize=False,
                        to="artifacts.artifact",
                    ),
                ),
                ("round", models.PositiveIntegerField(null=True)),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="links", to="artifacts.task"
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="artifact",
            index=models.Index(fields=["produced_at", "id"], name="artifacts_a_produce_ca68a0_idx"),
        ),
        migrations.AddIndex(
            model_name="artifact",
            index=models.Index(fields=["agent", "produced_at", "id"], name="artifacts_a_agent_i_2d2522_idx"),
        ),
        migrations.AddIndex(
            model_name="artifact",
            index=models.Index(fields=["origin", "produced_at", "id"], name="artifacts_a_origin_e62829_idx"),
        ),
        migrations.AddIndex(
            model_name="artifact",
            index=models.Index(
                fields=["agent", "origin", "produced_at", "id"], name="artifacts_a_agent_i_75060b_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="artifact",
            index=models.Index(fields=["agent", "size"], name="artifacts_a_agent_i_7ac219_idx"),
        ),
        migrations.AddIndex(
            model_name="artifact",
            index=models.Index(fields=["agent", "display_name"], name="artifacts_a_agent_i_6ac2c6_idx"),
        ),
        migrations.AddIndex(
            model_name="artifact",
            index=models.Index(
                condition=models.Q(("read_attempts_left__gt", 0)), fields=["produced_at", "id"], name="unread"
            ),
        ),
        migrations.AddConstraint(
            model_name="artifact",
            constraint=models.UniqueConstraint(fields=("agent", "name"), name="one_row_per_archived_file"),
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(fields=["-created_at", "-id"], name="artifacts_t_created_f99ace_idx"),
        ),
        migrations.AddIndex(
            model_name="round",
            index=models.Index(
                fields=["agent", "reviewed_at", "claimed_at"], name="artifacts_r_agent_i_643851_idx"
            ),
        ),
        migrations.AddConstraint(
            model_name="round",
            constraint=models.UniqueConstraint(fields=("task", "number"), name="one_round_per_number"),
        ),
        migrations.AddIndex(
            model_name="change",
            index=models.Index(fields=["agent", "name", "timestamp"], name="artifacts_c_agent_i_d652a3_idx"),
        ),
    ]
