"""What models write for Marp, Mermaid and chat, where it is no Markdown."""

import pytest

from artifacts.documents.content.blocks import shown_text
from artifacts.documents.content.markdown.reader import read_markdown
from artifacts.documents.content.spans import spans_of
from artifacts.documents.files import local_files
from tests.reading import extract


def read(text, folder=None):
    findings = []
    return read_markdown(text, local_files(folder), findings), [finding.code for finding in findings]


@pytest.mark.parametrize(
    "text",
    [
        "违约金=逾期金额*0.05%*逾期天数",
        "金額*5%*天數",
        "總價=單價*數量*折扣",
        "*.exe、*.js 或 *.zip",
        "10:30:45 a:b:c",
    ],
)
def test_signs_stay(text):
    assert shown_text(read(text)[0]) == text


@pytest.mark.parametrize("text", ["這是*重點*所在", "Up *18%* on it", "x = *big*."])
def test_asterisks_around_words_still_emphasize(text):
    assert [span.italic for span in spans_of(read(text)[0][0].text)] == [False, True, False]


def test_marps_marks_are_not_printed(tmp_path, photo):
    source = "# <!-- fit --> Go :rocket:\n\n<style scoped>\np { color: red }\n</style>\n\n"
    blocks, codes = read(source + "![w:120](photo.png)\n\n![bg brightness:0.5](photo.png)", tmp_path)
    assert (shown_text(blocks).strip(), codes, len(blocks), blocks[1].width) == (
        "Go 🚀",
        ["unknown_syntax"],
        3,
        90,
    )


def test_an_xychart_is_a_chart():
    source = 'xychart-beta\ntitle "Sales"\nx-axis [Jan, "Feb, late"]\ny-axis "k$" 0 --> 9\nbar [2, 3.5]\nline [2, 3.5]'
    (chart,), codes = read(f"```mermaid\n{source}\n```")
    assert (chart.style.kind, chart.style.y_title, chart.categories) == ("column", "k$", ("Jan", "Feb, late"))
    assert (chart.values, codes) == ([2, 3.5], [])
    assert read(f"```mermaid\n{source}\nline [1, 1]\n```") == ([], ["diagram_not_drawn"])


@pytest.mark.parametrize(
    ("source", "rows"),
    [
        (
            "gantt\ndateFormat YYYY-MM-DD\nsection Plan\nDraw :done, a, 2027-01-04, 2027-02-01\nBuild :after a, 9d",
            [["Plan", "Draw", "2027-01-04", "2027-02-01"], ["", "Build", "Draw →", "9d"]],
        ),
        (
            "sequenceDiagram\nactor A as Ann\nA->>Bank: Pay: 5\nBank-->>A: Done",
            [["1.", "Ann → Bank", "Pay: 5"], ["2.", "Bank → Ann", "Done"]],
        ),
    ],
)
def test_a_schedule_or_an_exchange_is_kept_as_a_table(source, rows):
    (table,), codes = read(f"```mermaid\n{source}\n```")
    assert (table.rows, codes) == (rows, ["diagram_not_drawn"])


@pytest.mark.slow
def test_status_emoji_can_be_printed(make):
    made = make("# State\n\n| Item | Ready |\n|-|-|\n| Tea | ✅ |\n| Cups | ❌ 🟡 |", "pdf")
    assert made.findings == []
    assert set("✅✓") & set(str(extract(made.path)))
