import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from artifacts.models import Artifact
from delivery.outbound.markers import MARKER, MAX_MARKERS, TooManyMarkers, parse
from tests.documents import write


def outcomes(answer):
    return [(each["status"], each["file"] and each["file"]["display_name"]) for each in answer["deliveries"]]


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("📎DELIVER:$A/a.pdf", "a.pdf"),
        ("**📎DELIVER:$A/plan_v2.docx**", "plan_v2.docx"),
        ("**📎DELIVER:** $A/a.pdf", "a.pdf"),
        ('📎DELIVER: "$A/a.pdf"', "a.pdf"),
        ("📎DELIVER:「$A/a.pdf」", "a.pdf"),
        ("- 📎DELIVER：$A/a.pdf", "a.pdf"),
        ("1. 📎 DELIVER: `$A/a.pdf`", "a.pdf"),
        ("`📎DELIVER:$A/a.pdf`", "a.pdf"),
        ("  📎\ufe0fDELIVER:\u3000$A/a.pdf。", "a.pdf"),
        ("📎DELIVER:$A/a.pdf (3 pages, see also b.pdf)", "a.pdf"),
        ("📎DELIVER:$A/a.pdf\r", "a.pdf"),
        ("📎DELIVER:[the plan]($A/a.pdf)", "a.pdf"),
        (r"📎DELIVER:$A/plan\_v2.docx", "plan_v2.docx"),
        ("📎DELIVER:$A/Board Pack/第三季 報告 (final).docx", "Board Pack/第三季 報告 (final).docx"),
        ("📎DELIVER:file://$A/%E5%A0%B1%E5%91%8A.pdf", "報告.pdf"),
        ("📎DELIVER:$A/100%25.pdf", "100%25.pdf"),
        ("📎DELIVER:$A/a.pdf (copy).pdf", "a.pdf (copy).pdf"),
        ("```\n📎DELIVER:$A/a.pdf\n```", "a.pdf"),
        ("```text\n\n📎DELIVER:$A/a.pdf\n", "a.pdf"),
    ],
)
def test_a_dressed_up_marker_sends_its_file_and_leaves_no_debris(reply, agent, line, name):
    write(agent.directory / "a.pdf")
    path = write(agent.directory / name)
    answer = reply(f"Here you are.\n\n{line}\n".replace("$A", str(agent.directory)))
    assert answer["text"] == "Here you are."
    assert outcomes(answer) == [("linked", path.name)]


def test_a_marker_in_a_sentence_sends_its_file_and_the_prose_stays(reply, agent):
    path = write(agent.directory / "報價（修訂）.xlsx")
    answer = reply(f"報價單：📎DELIVER:{path}（共三頁）。")
    assert answer["text"] == "報價單：（共三頁）。"
    assert outcomes(answer) == [("linked", path.name)]


def test_a_code_fence_with_other_lines_in_it_stays(reply, agent):
    answer = reply(f"```\nls\n📎DELIVER:{write(agent.directory / 'a.pdf')}\n```")
    assert answer["text"] == "```\nls\n```"


@pytest.mark.parametrize(
    "text",
    [
        "Write `📎DELIVER:/some/file.docx` to send.  \n",
        "Write `📎DELIVER:$A/old.pdf` to send.",
        "> 📎DELIVER:$A/old.pdf\n",
        "- > 📎DELIVER:$A/old.pdf",
        "I would write 📎DELIVER:$A/nothing.txt here.",
    ],
)
def test_a_marker_that_is_only_mentioned_sends_nothing(reply, agent, drain, text):
    write(agent.directory / "old.pdf")
    text = text.replace("$A", str(agent.directory))
    answer = reply(text)
    drain()
    assert (answer["text"], answer["deliveries"]) == (text, [])
    assert not Artifact.objects.exists()


def test_one_bad_path_among_several_costs_only_itself(reply, agent):
    a, b, d = (write(agent.directory / name) for name in ("a.pdf", "b.pdf", "d.pdf"))
    answer = reply(f"📎DELIVER:{a} 📎DELIVER:{b}\n📎DELIVER:{agent.directory}/c\0.pdf\n📎DELIVER:{d}")
    assert outcomes(answer) == [
        ("linked", "a.pdf"),
        ("linked", "b.pdf"),
        ("refused", None),
        ("linked", "d.pdf"),
    ]
    assert answer["text"].count("⚠️") == 1


def test_two_spellings_of_one_file_are_one_delivery(reply, agent):
    write(agent.directory / "a.pdf")
    answer = reply(f"📎DELIVER:{agent.directory}/a.pdf\n📎DELIVER:{agent.directory}/./a.pdf")
    assert outcomes(answer) == [("linked", "a.pdf")]
    assert len(list(agent.archive_directory.iterdir())) == Artifact.objects.count() == 1


def test_a_name_stored_as_nfd_is_found_and_shown_as_nfc(reply, agent):
    write(agent.directory / unicodedata.normalize("NFD", "データ.xlsx"))
    assert outcomes(reply(f"📎DELIVER:{agent.directory}/データ.xlsx")) == [("linked", "データ.xlsx")]


@pytest.mark.parametrize("path", ["a.pdf", "./a.pdf", "~/a.pdf", ""])
def test_a_path_that_is_not_absolute_gets_a_note(reply, agent, path):
    write(agent.directory / "a.pdf")
    answer = reply(f"Done.\n📎DELIVER:{path}")
    assert outcomes(answer) == [("refused", None)]
    assert answer["deliveries"][0]["reason"] in answer["text"]


def test_a_longer_name_is_never_cut_down_to_another_file(reply, agent):
    write(agent.directory / "a.pdf")
    assert outcomes(reply(f"📎DELIVER:{agent.directory}/a.pdf.bak")) == [("refused", None)]


PIECES = st.sampled_from(
    ["📎", "DELIVER", ":", "：", "\n", "\r\n", " ", "`", "```", ">", "*", "/a.pdf", "\0", "檔"]
)
TEXTS = st.lists(PIECES | st.text(max_size=4), max_size=30).map("".join)


@given(TEXTS.filter(lambda text: not MARKER.search(text)))
def test_text_without_a_marker_never_changes(text):
    assert parse(text, lambda path: True).text == text


@given(TEXTS, st.booleans())
def test_a_marker_that_begins_its_line_is_never_lost(text, exists):
    parsed = parse(f"{text}\n📎DELIVER:/last.pdf", lambda path: exists)
    assert parsed.paths[-1] == "/last.pdf"
    assert "/last.pdf" not in parsed.text


def test_the_limit_on_markers():
    assert len(parse("📎DELIVER:/a.pdf\n" * MAX_MARKERS, lambda path: True).paths) == MAX_MARKERS
    with pytest.raises(TooManyMarkers):
        parse("📎DELIVER:/a.pdf\n" * (MAX_MARKERS + 1), lambda path: True)
