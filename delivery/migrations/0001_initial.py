import uuid

import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import delivery.models.chats
import delivery.models.fields
import delivery.models.profiles
import delivery.models.turns


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("artifacts", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Channel",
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
                            ),
                            delivery.models.chats._not_built_in,
                        ],
                        verbose_name="id",
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=delivery.models.chats._kinds, max_length=32, verbose_name="platform"
                    ),
                ),
                ("config", models.JSONField(blank=True, default=dict)),
                (
                    "allowed_senders",
                    models.JSONField(blank=True, default=list, verbose_name="allowed senders"),
                ),
                (
                    "agent",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="channels",
                        to="artifacts.agent",
                        verbose_name="agent",
                    ),
                ),
            ],
            options={
                "verbose_name": "channel",
                "verbose_name_plural": "channels",
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Profile",
            fields=[
                (
                    "agent",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="profile",
                        serialize=False,
                        to="artifacts.agent",
                    ),
                ),
                (
                    "language",
                    models.CharField(
                        blank=True,
                        choices=delivery.models.profiles._languages,
                        help_text="Empty: the language that the service is set to.",
                        max_length=16,
                        verbose_name="language of notes",
                    ),
                ),
                ("preset", models.CharField(blank=True, editable=False, max_length=16)),
                (
                    "command",
                    models.JSONField(
                        default=list, editable=False, help_text="With a preset, what starts its CLI."
                    ),
                ),
                (
                    "variables",
                    models.JSONField(
                        default=list, editable=False, help_text="Further names that it inherits."
                    ),
                ),
                ("url", models.TextField(blank=True, editable=False)),
                (
                    "secret",
                    models.CharField(
                        blank=True, editable=False, help_text="Signs what is posted.", max_length=64
                    ),
                ),
                (
                    "tools",
                    models.CharField(
                        choices=[("shell", "Shell"), ("mcp", "Mcp"), ("rest", "Rest")],
                        default="shell",
                        editable=False,
                        max_length=8,
                    ),
                ),
            ],
            options={
                "verbose_name": "settings",
                "verbose_name_plural": "settings",
            },
        ),
        migrations.CreateModel(
            name="Listener",
            fields=[
                (
                    "channel",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="listener",
                        serialize=False,
                        to="delivery.channel",
                    ),
                ),
                ("process", models.CharField(max_length=32)),
                (
                    "trouble",
                    models.TextField(
                        blank=True, help_text="Why it cannot connect; empty while it is connected."
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Chat",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("external_id", models.CharField(max_length=255, verbose_name="id on the platform")),
                ("name", models.CharField(blank=True, max_length=255, verbose_name="name")),
                (
                    "created_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, editable=False, verbose_name="created"
                    ),
                ),
                (
                    "agent",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="chats",
                        to="artifacts.agent",
                        verbose_name="agent",
                    ),
                ),
                (
                    "channel",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="chats",
                        to="delivery.channel",
                        verbose_name="channel",
                    ),
                ),
            ],
            options={
                "verbose_name": "chat",
                "verbose_name_plural": "chats",
            },
        ),
        migrations.CreateModel(
            name="Errand",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("lease_owner", models.CharField(blank=True, editable=False, max_length=32)),
                ("leased_at", models.DateTimeField(editable=False, null=True)),
                ("lease_until", models.DateTimeField(editable=False, null=True)),
                ("order", models.TextField()),
                ("answer", models.TextField(blank=True)),
                ("requested_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "artifact",
                    models.ForeignKey(
                        help_text="Erasing it takes its text along.",
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="artifacts.artifact",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("lease_owner", models.CharField(blank=True, editable=False, max_length=32)),
                ("leased_at", models.DateTimeField(editable=False, null=True)),
                ("lease_until", models.DateTimeField(editable=False, null=True)),
                (
                    "digest",
                    models.CharField(help_text="Of the platform's id for the message.", max_length=64),
                ),
                ("chat", models.CharField(max_length=255)),
                (
                    "content",
                    models.TextField(blank=True, help_text="The message as JSON; empty once handled."),
                ),
                ("attempts", models.PositiveIntegerField(default=0)),
                ("received_at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                (
                    "due_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, help_text="Null once handled.", null=True
                    ),
                ),
                (
                    "channel",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="events",
                        to="delivery.channel",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Reply",
            fields=[
                ("lease_owner", models.CharField(blank=True, editable=False, max_length=32)),
                ("leased_at", models.DateTimeField(editable=False, null=True)),
                ("lease_until", models.DateTimeField(editable=False, null=True)),
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("thread", models.CharField(blank=True, max_length=255, verbose_name="thread")),
                ("round", models.PositiveIntegerField(null=True)),
                (
                    "text",
                    delivery.models.fields.ExactTextField(
                        help_text="Without its markers, and without notes."
                    ),
                ),
                (
                    "text_due",
                    models.BooleanField(
                        default=False, help_text="The text has yet to be made into messages."
                    ),
                ),
                ("send_text", models.BooleanField(default=True)),
                (
                    "sweep",
                    models.CharField(
                        choices=[("none", "None"), ("queued", "Queued"), ("done", "Done")],
                        default="none",
                        max_length=8,
                    ),
                ),
                ("idempotency_key", models.CharField(blank=True, max_length=255)),
                ("fingerprint", models.CharField(blank=True, max_length=64)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, verbose_name="time")),
                (
                    "due_at",
                    models.DateTimeField(
                        help_text="When there is next something to do; null: nothing.", null=True
                    ),
                ),
                (
                    "agent",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="replies",
                        to="artifacts.agent",
                        verbose_name="agent",
                    ),
                ),
                (
                    "chat",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="replies",
                        to="delivery.chat",
                        verbose_name="chat",
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="replies",
                        to="artifacts.task",
                    ),
                ),
            ],
            options={
                "verbose_name": "reply",
                "verbose_name_plural": "replies",
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Message",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("pending", "Pending"),
                            ("sending", "Sending"),
                            ("sent", "Sent"),
                            ("linked", "Linked"),
                            ("retrying", "Retrying"),
                            ("unconfirmed", "Unconfirmed"),
                            ("failed", "Failed"),
                            ("refused", "Refused"),
                            ("held", "Held"),
                        ],
                        default="pending",
                        max_length=16,
                        verbose_name="status",
                    ),
                ),
                ("cause", models.CharField(blank=True, max_length=32)),
                ("detail", models.TextField(blank=True)),
                ("attempts", models.PositiveIntegerField(default=0, verbose_name="attempts")),
                (
                    "next_attempt_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, null=True, verbose_name="next attempt"
                    ),
                ),
                (
                    "doubt_since",
                    models.DateTimeField(help_text="When an attempt began that may have arrived.", null=True),
                ),
                ("key", models.UUIDField(default=uuid.uuid4, help_text="The platform's idempotency key.")),
                ("receipt", models.CharField(blank=True, max_length=255, verbose_name="receipt")),
                ("updated_at", models.DateTimeField(default=django.utils.timezone.now, verbose_name="time")),
                ("text", delivery.models.fields.ExactTextField(verbose_name="text")),
                (
                    "reply",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="messages",
                        to="delivery.reply",
                    ),
                ),
            ],
            options={
                "verbose_name": "message",
                "verbose_name_plural": "messages",
                "ordering": ["id"],
                "default_permissions": ["view"],
            },
        ),
        migrations.CreateModel(
            name="Delivery",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("pending", "Pending"),
                            ("sending", "Sending"),
                            ("sent", "Sent"),
                            ("linked", "Linked"),
                            ("retrying", "Retrying"),
                            ("unconfirmed", "Unconfirmed"),
                            ("failed", "Failed"),
                            ("refused", "Refused"),
                            ("held", "Held"),
                        ],
                        default="pending",
                        max_length=16,
                        verbose_name="status",
                    ),
                ),
                ("cause", models.CharField(blank=True, max_length=32)),
                ("detail", models.TextField(blank=True)),
                ("attempts", models.PositiveIntegerField(default=0, verbose_name="attempts")),
                (
                    "next_attempt_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, null=True, verbose_name="next attempt"
                    ),
                ),
                (
                    "doubt_since",
                    models.DateTimeField(help_text="When an attempt began that may have arrived.", null=True),
                ),
                ("key", models.UUIDField(default=uuid.uuid4, help_text="The platform's idempotency key.")),
                ("receipt", models.CharField(blank=True, max_length=255, verbose_name="receipt")),
                ("updated_at", models.DateTimeField(default=django.utils.timezone.now, verbose_name="time")),
                (
                    "trigger",
                    models.CharField(
                        choices=[
                            ("marker", "Marker"),
                            ("upload", "Attached to the reply"),
                            ("sweep", "Sweep"),
                            ("staff", "Sent by staff"),
                        ],
                        default="marker",
                        max_length=8,
                        verbose_name="cause",
                    ),
                ),
                ("path", delivery.models.fields.ExactTextField(verbose_name="path")),
                ("sent_by", models.CharField(blank=True, max_length=150, verbose_name="sent by")),
                (
                    "told",
                    models.CharField(
                        blank=True, help_text="The status of which the chat last heard.", max_length=16
                    ),
                ),
                ("link_id", models.UUIDField(null=True, unique=True)),
                ("link_expires_at", models.DateTimeField(null=True, verbose_name="link expires")),
                ("link_revoked", models.BooleanField(default=False, verbose_name="link revoked")),
                (
                    "artifact",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="deliveries",
                        to="artifacts.artifact",
                        verbose_name="file",
                    ),
                ),
                (
                    "reply",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="deliveries",
                        to="delivery.reply",
                    ),
                ),
            ],
            options={
                "verbose_name": "delivery",
                "verbose_name_plural": "deliveries",
                "ordering": ["id"],
                "default_permissions": ["view"],
            },
        ),
        migrations.CreateModel(
            name="Stranger",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("sender", models.CharField(max_length=255, verbose_name="id on the platform")),
                ("name", models.CharField(blank=True, max_length=255, verbose_name="name")),
                ("chat_name", models.CharField(blank=True, max_length=255, verbose_name="chat")),
                ("messages", models.PositiveIntegerField(default=0, verbose_name="messages")),
                (
                    "last_seen_at",
                    models.DateTimeField(default=django.utils.timezone.now, verbose_name="last message"),
                ),
                (
                    "channel",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="strangers",
                        to="delivery.channel",
                        verbose_name="channel",
                    ),
                ),
            ],
            options={
                "verbose_name": "sender turned away",
                "verbose_name_plural": "senders turned away",
                "ordering": ["-last_seen_at"],
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Turn",
            fields=[
                ("lease_owner", models.CharField(blank=True, editable=False, max_length=32)),
                ("leased_at", models.DateTimeField(editable=False, null=True)),
                ("lease_until", models.DateTimeField(editable=False, null=True)),
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("thread", models.CharField(blank=True, max_length=255)),
                ("round", models.PositiveIntegerField(null=True)),
                ("text", delivery.models.fields.ExactTextField(blank=True)),
                ("sender", models.CharField(blank=True, max_length=255)),
                ("sender_name", models.CharField(blank=True, max_length=255)),
                ("idempotency_key", models.CharField(blank=True, max_length=255)),
                (
                    "stage",
                    models.CharField(
                        choices=[
                            ("arriving", "Arriving"),
                            ("queued", "Queued"),
                            ("folded", "Folded"),
                            ("running", "Running"),
                            ("posting", "Posting"),
                            ("posted", "Posted"),
                            ("handed_over", "Handed Over"),
                            ("answered", "Answered"),
                            ("failed", "Failed"),
                        ],
                        default="handed_over",
                        max_length=16,
                    ),
                ),
                ("received_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "began_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, help_text="Set anew when a queued turn starts."
                    ),
                ),
                ("expires_at", models.DateTimeField(default=delivery.models.turns.timeout_from_now)),
                ("closed_at", models.DateTimeField(null=True)),
                ("attempts", models.PositiveIntegerField(default=0, help_text="At posting it.")),
                (
                    "due_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, help_text="Not to be started or posted before."
                    ),
                ),
                (
                    "session",
                    models.CharField(
                        blank=True, help_text="By which the runtime resumes it.", max_length=255
                    ),
                ),
                (
                    "runtime",
                    models.CharField(
                        blank=True, help_text="The preset whose session that is.", max_length=16
                    ),
                ),
                (
                    "trouble",
                    delivery.models.fields.ExactTextField(
                        blank=True, help_text="Why it failed, for the operator. It may name files."
                    ),
                ),
                (
                    "agent",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="turns",
                        to="artifacts.agent",
                    ),
                ),
                (
                    "chat",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="turns",
                        to="delivery.chat",
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="turns",
                        to="artifacts.task",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.AddField(
            model_name="reply",
            name="turn",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="replies",
                to="delivery.turn",
            ),
        ),
        migrations.CreateModel(
            name="Arrival",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveIntegerField()),
                ("name", models.CharField(blank=True, max_length=512)),
                ("cause", models.CharField(blank=True, max_length=32)),
                ("detail", delivery.models.fields.ExactTextField(blank=True)),
                (
                    "artifact",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="arrival",
                        to="artifacts.artifact",
                    ),
                ),
                (
                    "turn",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="arrivals",
                        to="delivery.turn",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
                "default_permissions": (),
            },
        ),
        migrations.AddConstraint(
            model_name="chat",
            constraint=models.UniqueConstraint(
                fields=("agent", "channel", "external_id"), name="one_row_per_chat"
            ),
        ),
        migrations.AddConstraint(
            model_name="chat",
            constraint=models.UniqueConstraint(
                condition=models.Q(("channel", None)),
                fields=("agent", "external_id"),
                name="one_row_per_web_chat",
            ),
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(
                condition=models.Q(("due_at__isnull", False)),
                fields=["channel", "chat"],
                name="waiting_events",
            ),
        ),
        migrations.AddConstraint(
            model_name="event",
            constraint=models.UniqueConstraint(fields=("channel", "digest"), name="one_event_per_message"),
        ),
        migrations.AddIndex(
            model_name="message",
            index=models.Index(
                condition=models.Q(("receipt", ""), _negated=True),
                fields=["receipt"],
                name="message_receipts",
            ),
        ),
        migrations.AddIndex(
            model_name="delivery",
            index=models.Index(
                condition=models.Q(("receipt", ""), _negated=True),
                fields=["receipt"],
                name="delivery_receipts",
            ),
        ),
        migrations.AddConstraint(
            model_name="stranger",
            constraint=models.UniqueConstraint(fields=("channel", "sender"), name="one_row_per_stranger"),
        ),
        migrations.AddIndex(
            model_name="turn",
            index=models.Index(fields=["agent", "expires_at"], name="delivery_tu_agent_i_538396_idx"),
        ),
        migrations.AddIndex(
            model_name="turn",
            index=models.Index(fields=["chat", "received_at"], name="delivery_tu_chat_id_fc2e1d_idx"),
        ),
        migrations.AddIndex(
            model_name="turn",
            index=models.Index(fields=["stage", "chat"], name="delivery_tu_stage_0127f7_idx"),
        ),
        migrations.AddConstraint(
            model_name="turn",
            constraint=models.UniqueConstraint(
                condition=models.Q(("idempotency_key", ""), _negated=True),
                fields=("agent", "idempotency_key"),
                name="one_turn_per_key",
            ),
        ),
        migrations.AddIndex(
            model_name="reply",
            index=models.Index(fields=["agent", "created_at"], name="delivery_re_agent_i_cafe9e_idx"),
        ),
        migrations.AddIndex(
            model_name="reply",
            index=models.Index(
                condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="unfinished_replies"
            ),
        ),
        migrations.AddConstraint(
            model_name="reply",
            constraint=models.UniqueConstraint(
                condition=models.Q(("idempotency_key", ""), _negated=True),
                fields=("agent", "idempotency_key"),
                name="one_reply_per_key",
            ),
        ),
        migrations.AddConstraint(
            model_name="arrival",
            constraint=models.UniqueConstraint(fields=("turn", "position"), name="one_arrival_per_file"),
        ),
    ]
