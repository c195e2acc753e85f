"""Keeps duduclaw/locale in step with the source.

`.venv/bin/python -m tests.catalogue` adds new strings to the catalogues, drops those that are gone, compiles
them, and lists what has no translation.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from babel.messages.pofile import read_po

ROOT = Path(__file__).resolve().parents[1]
LOCALES = ("zh_Hant", "ja")
_SOURCES = ("artifacts", "delivery", "duduclaw", "previews", "templates")


def path_of(locale, root=ROOT / "duduclaw"):
    return root / "locale" / locale / "LC_MESSAGES" / "django.po"


def merged(folder):
    """By locale, the path of a catalogue made in `folder`: the source's strings, with our translations."""
    for name in _SOURCES:
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("locale", "__pycache__"))
    shutil.copytree(ROOT / "duduclaw" / "locale", folder / "locale")
    options = ["--no-location", "--no-obsolete", "--no-wrap", *(f"--locale={locale}" for locale in LOCALES)]
    env = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
    command = [sys.executable, "-m", "django", "makemessages", "--verbosity=0", *options]
    subprocess.run(command, cwd=folder, env=env, check=True)
    return {locale: path_of(locale, folder) for locale in LOCALES}


def messages_in(path):
    with path.open("rb") as po:
        return [message for message in read_po(po) if message.id]


def forms(text):
    return (text,) if isinstance(text, str) else tuple(text)


def untranslated(path):
    return [forms(each.id)[0] for each in messages_in(path) if each.fuzzy or not all(forms(each.string))]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for locale, fresh in merged(Path(scratch)).items():
            ours = path_of(locale)
            # Without the date, a catalogue changes only when its strings do.
            ours.write_bytes(re.sub(rb'"POT-Creation-Date: .*\n', b"", fresh.read_bytes()))
            subprocess.run(["msgfmt", "--check-format", "-o", ours.with_suffix(".mo"), ours], check=True)
            for text in untranslated(ours):
                print(f"{locale}: {text}")
