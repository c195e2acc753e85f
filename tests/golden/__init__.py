"""What `extract` makes of each real document. Only digests are kept here, since the documents are not ours.

`python -m tests.golden FOLDER` records the digests again and leaves the texts in FOLDER. Run it before and after
a change, and compare the two folders to see what the change did.
"""

import hashlib
import json
from pathlib import Path

from artifacts.documents.errors import DocumentError
from tests.documents import SHARED
from tests.reading import extract

DIGESTS = Path(__file__).with_name("digests.json")


def real_documents():
    paths = (path for folder in ("corpus", "samples") for path in sorted(SHARED.glob(f"{folder}/*")))
    return [str(path.relative_to(SHARED)) for path in paths if path.stem not in ("README", "manifest")]


def _without_addresses(block):
    """The row numbers of a table that is no sheet are addresses too."""
    left_out = ("at",) if "columns" in block else ("at", "row_numbers")
    return {key: value for key, value in block.items() if key not in left_out}


def readings(name, office):
    try:
        extraction = extract(SHARED / name, calculate=True, office=office)
    except DocumentError as error:
        return {"error": f"{error.problem}: {error}"}
    blocks = list(map(_without_addresses, extraction.as_json()["blocks"]))
    return {
        "markdown": extraction.markdown,
        "blocks": json.dumps(blocks, ensure_ascii=False, indent=1, sort_keys=True),
        "warnings": "\n".join(extraction.warnings),
    }


def digests(texts):
    return {kind: hashlib.sha256(text.encode()).hexdigest()[:16] for kind, text in texts.items()}
