"""The pages that an operation is for, as a caller names them and as an answer does."""

import re
from itertools import groupby

from artifacts.documents.content.selection import folded, page_numbers, some


def chosen_pages(pages: str | None, total: int) -> list[int]:
    """In order. Beside numbers and ranges there are first, last, odd, even and all."""
    words = {
        "first": "1",
        "last": str(total),
        "all": "1-",
        "odd": ",".join(map(str, range(1, total + 1, 2))),
        "even": ",".join(map(str, range(2, total + 1, 2))) or "2",
    }
    listed = None if pages is None else re.sub("|".join(words), lambda word: words[word[0]], folded(pages))
    return sorted(page_numbers(listed, total))


def described(numbers: list[int]) -> str:
    runs = ([number for _, number in run] for _, run in groupby(enumerate(numbers), lambda at: at[1] - at[0]))
    ranges = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    return f"page{'s' * (len(numbers) > 1)} {some(ranges, 20)}"
