import re
from argparse import ArgumentParser, ArgumentTypeError
from datetime import datetime, timedelta
from typing import Any

from django.core.management import CommandError
from django.template.defaultfilters import filesizeformat
from django.utils import timezone, translation

from artifacts.management.base import ArchiveCommand
from artifacts.models import Artifact
from artifacts.models.files import ArtifactQuerySet
from artifacts.store.prune import prune
from artifacts.system.timestamps import parse_moment
from delivery.erasure.pruning import prune_workspaces
from delivery.erasure.reply_texts import forget_texts
from delivery.erasure.turn_texts import forget_turns
from delivery.models import Arrival, Delivery, Status, Turn

_AGE = re.compile(r"(\d{1,5}) ?(|d|days?|w|weeks?|y|years?|h|hours?)", re.ASCII | re.IGNORECASE)
_HOURS = {"h": 1, "": 24, "d": 24, "w": 7 * 24, "y": 365 * 24}
_ON_THE_WAY = (Status.PENDING, Status.SENDING, Status.RETRYING)


def cutoff(text: str) -> datetime:
    now = timezone.now()
    try:
        if age := _AGE.fullmatch(text.strip()):
            return now - timedelta(hours=int(age[1]) * _HOURS[age[2][:1].lower()])
        # Not any number: 20260101 would be read as epoch milliseconds.
        if "-" in text and (moment := parse_moment(text, timezone.get_current_timezone())) <= now:
            return moment
    except (ValueError, OverflowError):
        pass
    raise ArgumentTypeError(f"{text!r} is neither an age (90d, 12w, 2y, 36h) nor a past date (2026-01-31).")


def _out_of_use(before: datetime) -> ArtifactQuerySet:
    """Archived before then, not sent since, and awaited by no delivery and no agent."""
    sent = Delivery.objects.exclude(artifact=None).order_by().values("artifact")
    awaited = Arrival.objects.filter(turn__in=Turn.objects.unfinished()).exclude(artifact=None)
    return (
        Artifact.objects.filter(produced_at__lt=before)
        .exclude(pk__in=sent.filter(updated_at__gte=before))
        .exclude(pk__in=sent.filter(status__in=_ON_THE_WAY))
        .exclude(pk__in=awaited.order_by().values("artifact"))
    )


class Command(ArchiveCommand):
    help = (
        "Remove old archived files and message texts, and keep their provenance. A dry run unless confirmed."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--older-than",
            required=True,
            type=cutoff,
            metavar="AGE",
            help="90d (or 90), 12w, 2y, 36h, or a date such as 2026-01-31.",
        )
        parser.add_argument("--confirm", "--yes", action="store_true", help="Really remove them.")

    def handle(self, *args: Any, older_than: datetime, confirm: bool, verbosity: int, **options: Any) -> None:
        dry_run = not confirm
        with self.progress_bar("Prune") as progress:
            outcome = prune(_out_of_use(older_than), dry_run=dry_run, progress=progress)
        with translation.override("en"):
            size = filesizeformat(outcome.size).replace("\xa0", " ")
        when = f"{timezone.localtime(older_than):%Y-%m-%d %H:%M %Z}"
        self.stdout.write(f"{'Would remove' if dry_run else 'Removed'}, from before {when}:")
        self.stdout.write(f"  Files: {len(outcome.files)} ({size})")
        self.write_some(outcome.files, verbosity)
        self.stdout.write(f"  Texts of replies: {forget_texts(older_than, dry_run)}")
        self.stdout.write(f"  Texts of messages to agents: {forget_turns(older_than, dry_run)}")
        workspaces = prune_workspaces(older_than, dry_run)
        self.stdout.write(f"  Workspaces of turns with no chat: {workspaces.turns}")
        if dry_run:
            self.stdout.write("This was a dry run. Add --confirm to remove them.")
        if failures := outcome.failures + workspaces.failures:
            self.stdout.write("These could not be removed, and stay:")
            self.write_some(failures, verbosity)
            raise CommandError(f"Files that could not be removed: {len(failures)}.")
