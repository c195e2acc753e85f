from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("artifacts", "0005_erased_chats")]
    operations = [
        migrations.AddField(
            "artifact", "lease_owner", models.CharField(blank=True, editable=False, max_length=32)
        ),
        migrations.AddField("artifact", "leased_at", models.DateTimeField(editable=False, null=True)),
        migrations.AddField("artifact", "lease_until", models.DateTimeField(editable=False, null=True)),
    ]
