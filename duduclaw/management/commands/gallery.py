from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from artifacts.documents.content.theme import Manner
from duduclaw import gallery
from duduclaw.gallery import overview

_NAMES = {Path(name).stem: name for name in gallery.DOCUMENTS}


class Command(BaseCommand):
    help = "Builds sample documents in English, Traditional Chinese and Japanese, and fails if any has a finding."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--out", type=Path, default=Path("gallery"), metavar="DIR", help="Default: gallery."
        )
        parser.add_argument("--lang", nargs="+", choices=gallery.LANGUAGES, help="Default: all.")
        parser.add_argument("--only", nargs="+", choices=_NAMES, help="Build only these documents.")
        parser.add_argument(
            "--theme", choices=[str(each) for each in Manner], help="Default: each firm's own."
        )
        parser.add_argument("--draw", action="store_true", help="Also draw every page, and overview.png.")

    def handle(self, *args: Any, **options: Any) -> None:
        out, names, built = options["out"], [_NAMES[name] for name in options["only"] or _NAMES], []
        languages = options["lang"] or gallery.LANGUAGES
        for document in gallery.build(out, languages, names, options["theme"], draw=options["draw"]):
            built.append(document)
            self.stdout.write("\n  ".join(map(str, (document.path, *document.findings))))
        if overview.draw(built, out / "overview.png"):
            self.stdout.write(str(out / "overview.png"))
        if faulty := sum(bool(document.findings) for document in built):
            raise CommandError(f"{faulty} of {len(built)} documents have findings.")
