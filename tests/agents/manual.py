"""The examples in docs/agents.md, as a reader would copy them."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def example(holding):
    blocks = re.findall(
        r"^```\w+\n(.*?)^```", (ROOT / "docs/agents.md").read_text(), re.DOTALL | re.MULTILINE
    )
    (block,) = (block for block in blocks if holding in block)
    return block
