"""Gives names to the queued jobs, and to the recovery schedule, that were stored as dotted paths.

Each job keeps its cluster and its time. Nothing of the product is imported, so its code is free to move.
"""

import io
import pickle
from enum import Enum
from types import SimpleNamespace
from typing import Any

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django_q import core_signing
from django_q.conf import Conf
from django_q.signing import BadSignature, SignedPackage

ENTRY_POINT = "artifacts.jobs.registry.run"
RENAMED = {
    "artifacts.erase.finish_erasures": "finish_erasures",
    "artifacts.queue.recover": "recover",
    "artifacts.rounds.archive_produced": "archive_produced",
    "delivery.erasure.chats.finish_chat_erasures": "finish_chat_erasures",
}
BOUNCE = "delivery.inbound.webhooks.apply_bounce"
# Rows say all that these were to do, so waking a worker of the same cluster does it.
ONLY_WAKING = {
    "delivery.documents.errands.run_next",
    "delivery.inbound.inbox.advance",
    "delivery.outbox.advance",
    "delivery.turns.line.advance",
    "previews.indexing.index_backlog",
    "previews.indexing.index_file",
    "previews.worker.catch_up",
    "previews.worker.convert_next",
}


class Verdict(Enum):
    RETRY = 1
    GIVE_UP = 2
    UNKNOWN = 3
    CANNOT_CARRY = 4


PICKLED_CLASSES = {
    ("delivery.channels.incoming", "Bounce"): SimpleNamespace,
    ("delivery.channels.protocol", "Verdict"): Verdict,
}


class Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        return PICKLED_CLASSES.get((module, name)) or super().find_class(module, name)


class Serializer:
    def loads(self, data: bytes) -> Any:
        return Unpickler(io.BytesIO(data)).load()


def named(path: str, args: tuple[Any, ...], cluster: str) -> tuple[Any, ...] | None:
    """The job's name and its arguments. None for one that is named already."""
    if path in RENAMED:
        return (RENAMED[path], *args)
    if path == BOUNCE:
        channel_id, bounce = args
        return ("apply_bounce", channel_id, bounce.receipt, bounce.verdict.name, bounce.detail)
    return ("work", cluster) if path in ONLY_WAKING else None


def name_jobs(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    jobs = apps.get_model("django_q", "OrmQ").objects
    for pk, cluster, payload in jobs.values_list("pk", "key", "payload"):
        try:
            task = core_signing.loads(payload, key=Conf.SECRET_KEY, salt=Conf.PREFIX, serializer=Serializer)
        except BadSignature:
            continue  # The secret key was replaced since, and the cluster drops it.
        if args := named(task["func"], task["args"], cluster):
            jobs.filter(pk=pk).update(payload=SignedPackage.dumps(task | {"func": ENTRY_POINT, "args": args}))
    schedule = apps.get_model("django_q", "Schedule").objects.filter(func="artifacts.queue.recover")
    schedule.update(func=ENTRY_POINT, args="'recover'")


class Migration(migrations.Migration):
    dependencies = [("artifacts", "0006_leases_of_files"), ("django_q", "0018_task_success_index")]
    operations = [migrations.RunPython(name_jobs, migrations.RunPython.noop)]
