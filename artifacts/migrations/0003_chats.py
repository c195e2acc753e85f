from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("artifacts", "0002_search_index"),
    ]

    operations = [
        migrations.AddField(
            model_name="artifact",
            name="chat",
            field=models.CharField(
                blank=True, help_text="The key of the chat that it came from or was made for.", max_length=40
            ),
        ),
        migrations.AddField(
            model_name="tombstone",
            name="chat",
            field=models.CharField(blank=True, help_text="As the file had it.", max_length=40),
        ),
        migrations.AddIndex(
            model_name="artifact",
            index=models.Index(fields=["chat"], name="artifacts_a_chat_bf2f10_idx"),
        ),
    ]
