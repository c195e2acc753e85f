"""The ready "Office" group: all that an office manager does with files and chats, and no configuration."""

from typing import Any

from django.apps import apps
from django.contrib.auth.management import create_permissions
from django.contrib.auth.models import Group, Permission
from django.db import transaction

NAME = "Office"
UPLOAD = "artifacts.upload_artifact"
SEND = "artifacts.send_artifact"
ERASE = "artifacts.erase_artifact"
RENAME_CHAT = "delivery.change_chat"


@transaction.atomic
def create_office_group(**kwargs: Any) -> None:
    """Once the group exists its permissions are the operator's, so a later migration leaves them alone."""
    group, created = Group.objects.get_or_create(name=NAME)
    if not created:
        return
    for permission in (UPLOAD, SEND, ERASE, RENAME_CHAT):
        app, codename = permission.split(".")
        # Django makes each app's permissions on the same signal, and may not have reached this app yet.
        create_permissions(apps.get_app_config(app), verbosity=0)
        group.permissions.add(Permission.objects.get(content_type__app_label=app, codename=codename))
