"""What a backfill did, or would do."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum

from artifacts.models import Origin
from artifacts.store.jsonl import BadLine


class Skip(StrEnum):
    NOT_A_FILE = "links, folders or unreadable files in an archive"
    BAD_NAME = "files whose names are not UTF-8"
    ERASED = "erased files that are on disk again"
    GONE = "journalled files that are not on disk"
    BAD_ARCHIVE = "archives that are links or cannot be read"
    BAD_AGENT = "folders under agents/ whose names are no agent's id"
    UNASSIGNED = "tasks that have no agent"


@dataclass
class Report:
    agents: int = 0
    tasks: int = 0
    changes: int = 0
    known: int = 0
    """Files that had a row."""
    added: Counter[Origin] = field(default_factory=Counter)
    placed: int = 0
    """Rows that were `unknown` and no longer are."""
    returned: int = 0
    """Pruned files that are on disk again."""
    removed: int = 0
    """Rows of files that the journal says were pruned or erased."""
    rejournalled: int = 0
    skipped: Counter[Skip] = field(default_factory=Counter)
    bad_lines: list[BadLine] = field(default_factory=list)
