from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("delivery", "0006_document_jobs"),
    ]

    operations = [
        migrations.AddField(
            model_name="documentjob",
            name="agent",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="documentjob",
            name="command",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="documentjob",
            name="progress",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="documentjob",
            name="request_key",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="documentjob",
            name="turn",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="documentjob",
            name="worker_key",
            field=models.TextField(blank=True),
        ),
    ]
