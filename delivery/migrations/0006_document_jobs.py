from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def forget_orders(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    """Their requests ended with the service, and a caller who got no answer must not get a file after all."""
    apps.get_model("delivery", "DocumentJob").objects.all().delete()


class Migration(migrations.Migration):
    dependencies = [("delivery", "0005_resends_and_notes")]
    operations = [
        migrations.RenameModel("Errand", "DocumentJob"),
        migrations.RunPython(forget_orders, migrations.RunPython.noop),
    ]
