"""A seeded home of the original with many small files: ten busy agents, a quiet one, and a task to ten files."""

import random
from itertools import accumulate

from tests.archives import OldHome, at

BUSY, QUIET = [f"agent{number}" for number in range(10)], "quiet"
QUIET_FILES = 200
FILES_TO_A_TASK = 10
WORDS_TO_A_FILE = 100
COMMON_WORD, RARE_WORD, JAPANESE_WORD, ENGLISH_WORD = "報價", "犇羴", "請求書を送付", "forecast"


def write_home(home, files):
    """File `n` is of minute `n`. Of ten, six are journalled, two are in the change ledger and two in neither."""
    old, tasks, texts = OldHome(home), [], _texts(files)
    for first in range(0, files, FILES_TO_A_TASK):
        number = first // FILES_TO_A_TASK
        agent = QUIET if first < QUIET_FILES else BUSY[number % len(BUSY)]
        window = {"created_at": at(first - 0.5), "completed_at": at(first + FILES_TO_A_TASK - 0.6)}
        tasks.append({"id": f"task{number}", "title": f"第{number}號報告", "assigned_to": agent, **window})
        for offset, origin in enumerate(["declared"] * 3 + ["swept", "uploaded", "uploaded"] + [None] * 4):
            minute = first + offset
            name = f"report-{minute}.{'csv' if offset % 2 else 'md'}"
            archived = old.file(name, minute, next(texts).encode(), agent)
            if origin:
                task = {"task_id": f"task{number}", "round": 1} if offset < 2 else {}
                old.entry(archived, origin, agent_id=agent, produced_at=at(minute).isoformat(), **task)
            elif offset < 8:
                old.change(f"../{agent}/{name}", minute - 0.1, agent_id=agent, task_id=f"task{number}")
    old.tasks(*tasks)


def _texts(count):
    """Words are drawn by Zipf's law, so that `COMMON_WORD` is in nearly every text. `RARE_WORD` is in the oldest."""
    chance = random.Random(4)
    words = ["".join(chr(0x4E00 + chance.randrange(3000)) for _ in range(2)) for _ in range(20_000)]
    words[0], words[30], words[60] = COMMON_WORD, f" {ENGLISH_WORD} ", JAPANESE_WORD
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
    for number in range(count):
        text = "".join(chance.choices(words, cum_weights=weights, k=WORDS_TO_A_FILE))
        yield f"{text}\n{RARE_WORD if number < 5 else ''}"
