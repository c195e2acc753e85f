"""An agent command made from a few lines of Python, which keeps what it was given."""

import json
import shlex
import sys
import textwrap
from pathlib import Path

_PRELUDE = """\
import json, os, subprocess, sys, time
from pathlib import Path

notes = Path(__file__).with_name("notes")
prompt = sys.stdin.buffer.read().decode()
message = prompt.rpartition("\\n\\n")[2]
ours = {name: value for name, value in os.environ.items() if name.startswith("DUDUCLAW_")}
with open(notes / "calls", "a") as calls:
    print(json.dumps({"prompt": prompt, "message": message, "env": ours, "arguments": sys.argv[1:]}), file=calls)
"""


class Script:
    """`code` sees `prompt`, and `message`: the prompt's last paragraph. It must be let write to `notes`."""

    def __init__(self, folder, code):
        self.path = Path(folder) / "agent script.py"
        self.path.write_text(_PRELUDE + textwrap.dedent(code))
        self.notes = Path(folder) / "notes"
        self.notes.mkdir(exist_ok=True)
        self.words = [sys.executable, str(self.path)]
        self.command = shlex.join(self.words)

    @property
    def calls(self):
        log = self.notes / "calls"
        return [json.loads(line) for line in log.read_text().split("\n")[:-1]] if log.exists() else []

    @property
    def prompts(self):
        return [call["prompt"] for call in self.calls]
