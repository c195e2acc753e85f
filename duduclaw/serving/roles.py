"""The processes of the service, by role. One machine runs them all; several share them out."""

import socket
import sys
from collections.abc import Collection, Iterator

from django.conf import settings

from artifacts.jobs.registry import Cluster
from duduclaw.serving.supervisor import GRACE_SECONDS, Child

WEB = "web"
CLUSTERS = {"delivery": Cluster.DEFAULT, "previews": Cluster.PREVIEWS, "agents": Cluster.AGENTS}
WORKERS = "workers"
ROLES = (WEB, WORKERS, *CLUSTERS)

# -P: an agent may write to the directory that the service was started in.
_PYTHON = (sys.executable, "-P", "-m")


def children(roles: Collection[str], listener: socket.socket | None) -> Iterator[Child]:
    if listener is not None:
        yield _web(listener)
    for role, cluster in CLUSTERS.items():
        if role in roles or WORKERS in roles:
            yield Child(role, [*_PYTHON, "duduclaw", "work"], {"Q_CLUSTER_NAME": cluster.value})
            if cluster is Cluster.DEFAULT:
                yield Child("listen", [*_PYTHON, "duduclaw", "listen", "--skip-checks"])
                backfill = [*_PYTHON, "duduclaw", "backfill", "--skip-checks", "--unattended"]
                yield Child("backfill", backfill, finishes=True)


def _web(listener: socket.socket) -> Child:
    options = {
        "bind": f"fd://{listener.fileno()}",
        "workers": settings.DUDUCLAW_WEB_WORKERS,
        "threads": settings.DUDUCLAW_WEB_THREADS,
        "graceful-timeout": GRACE_SECONDS - 2,
        "timeout": 120,
        "keep-alive": 75,
        "limit-request-line": 8190,
        "log-level": "warning",
        # Otherwise gunicorn runs any gunicorn.conf.py in the working directory.
        "config": "python:duduclaw.serving",
    }
    flags = [f"--{name}={value}" for name, value in options.items()]
    command = [*_PYTHON, "gunicorn", *flags, "--preload", "--no-control-socket", "duduclaw.wsgi"]
    return Child(WEB, command, descriptors=[listener.fileno()])
