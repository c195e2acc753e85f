import json
import sys
from pathlib import Path

from previews.office import Office
from tests.golden import DIGESTS, digests, readings, real_documents

recorded = {}
with Office() as office:
    for name in real_documents():
        texts = readings(name, office)
        recorded[name] = digests(texts)
        for kind, text in texts.items():
            path = Path(sys.argv[1], f"{name}.{kind}")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text + "\n", encoding="utf-8")
lines = (f"  {json.dumps(name)}: {json.dumps(each)}" for name, each in recorded.items())
DIGESTS.write_text("{\n" + ",\n".join(lines) + "\n}\n")
