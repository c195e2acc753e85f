"""What this machine has of the things that previews need, for the status page and `duduclaw check`."""

import importlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from django.core import checks

from artifacts.system.processes import launcher
from previews.office import fonts, installation


@dataclass(frozen=True)
class Health:
    """`languages_without_font` is None where there is no fontconfig to ask."""

    soffice: Path | None
    version: str
    uno: bool
    sandbox_obstacle: str | None
    languages_without_font: list[str] | None


def health() -> Health:
    found = installation.find()
    return Health(
        soffice=found.soffice if found else None,
        version=found.version() if found else "",
        uno=bool(found and found.has_uno()),
        sandbox_obstacle=launcher.obstacle(),
        languages_without_font=fonts.languages_without_font(),
    )


def _has_libmagic() -> bool:
    try:
        importlib.import_module("magic")
    except ImportError:
        return False
    return True


@checks.register("previews")
def check_the_machine(**kwargs: Any) -> list[checks.CheckMessage]:
    return list(_findings())


def _findings() -> Iterator[checks.CheckMessage]:
    if not _has_libmagic():
        yield checks.Error(
            "libmagic is missing, so no file can be inspected.",
            hint="apt install libmagic1, or brew install libmagic.",
            id="previews.E001",
        )
    found = installation.find()
    if found is None:
        yield checks.Warning(
            "LibreOffice was not found, so office files have no preview.",
            hint="apt install libreoffice-writer libreoffice-calc libreoffice-impress libreoffice-math "
            "python3-uno, or set DUDUCLAW_SOFFICE to the path of soffice.",
            id="previews.W001",
        )
        return
    if not found.has_uno():
        yield checks.Warning(
            "No Python here can import uno, so LibreOffice is started anew for each file, which is slower.",
            hint="apt install python3-uno, or set DUDUCLAW_UNO_PYTHON to LibreOffice's own Python.",
            id="previews.W002",
        )
    if not found.has_math():
        yield checks.Warning(
            "LibreOffice lacks its Math module, so PDFs and previews show a docx's equations as lines of text.",
            hint="apt install libreoffice-math.",
            id="previews.W005",
        )
    if obstacle := launcher.obstacle():
        yield checks.Warning(
            f"LibreOffice runs without a sandbox: {obstacle}. Macros and linked content are still blocked.",
            hint="Use Linux 5.19 or later with Landlock, or install bubblewrap and allow user namespaces.",
            id="previews.W003",
        )
    if languages := fonts.languages_without_font():
        yield checks.Warning(
            f"No font covers {', '.join(languages)}, so previews show such text as boxes.",
            hint="apt install fonts-noto-cjk.",
            id="previews.W004",
        )
