"""Writes the files of a merge, and chooses the few that deliver them.

A reply takes 50 markers, and one with none has the sweep send three letters at random. So many files go as a zip.
"""

import zipfile
from collections.abc import Iterator
from pathlib import Path

from artifacts.documents.commands.call import Call
from artifacts.documents.commands.merging.patterns import Pattern
from artifacts.documents.commands.merging.request import Merged
from artifacts.documents.content.selection import some
from artifacts.documents.errors import InputError
from artifacts.documents.findings import Finding
from artifacts.system.fence import MAX_FILE_SIZE

MAX_SINGLE_FILES = 10
# Of a zip's two records for each file, with the longest names.
_ENTRY_BYTES = 2048


def hand_over(
    drafts: dict[Path, str],
    whole: Path | None,
    pattern: Pattern | None,
    call: Call,
    findings: list[Finding],
    done: list[str],
) -> Merged:
    """`drafts` are the rows' own files, with their names."""
    for draft in drafts:
        call.protection.seal(draft)
    is_bundled = pattern and not whole and len(drafts) > MAX_SINGLE_FILES
    wholes = list(_bundles(drafts, pattern, call)) if pattern and is_bundled else [whole] if whole else []
    kept: list[Path] = []
    try:
        for draft in (*drafts, *wholes):
            kept.append(call.keep(draft))
    except InputError as error:
        raise InputError(f"{error} The {len(kept):,} files before it were written.", error.code) from error
    paths, offered = kept[: len(drafts)], kept[len(drafts) :]
    if pattern and offered:
        names = some([f'"{path.name}"' for path in paths], 3)
        done.append(f"Wrote {len(paths):,} file{'s' * (len(paths) > 1)} in {pattern.folder}/: {names}.")
    if offered and len(drafts) != 1:
        done.append(
            f"{some([path.name for path in offered])} holds every row's: it is for the sender, not for a recipient."
        )
    if is_bundled:
        done.append("It takes the place of any zip of that name from an earlier merge.")
    return Merged((offered or paths)[0], offered or paths, paths, findings, done)


def _bundles(drafts: dict[Path, str], pattern: Pattern, call: Call) -> Iterator[Path]:
    """Each small enough to be delivered."""
    batches: list[list[Path]] = []
    room = 0
    for draft in drafts:
        if (size := draft.stat().st_size + _ENTRY_BYTES) > room:
            batches.append([])
            room = MAX_FILE_SIZE
        batches[-1].append(draft)
        room -= size
    for number, batch in enumerate(batches, 1):
        with zipfile.ZipFile(bundle := call.draft(pattern.bundle(number)), "w") as archive:
            for draft in batch:
                archive.write(draft, Path(drafts[draft]).relative_to(pattern.folder))
        yield bundle
