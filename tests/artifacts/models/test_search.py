import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from artifacts.models import Artifact, SearchText
from artifacts.models.search_tokens import token_stream


@pytest.fixture
def holding(agent):
    def add(text, name="file.docx"):
        number = Artifact.objects.count()
        file = Artifact.objects.create(
            agent=agent, name=f"175000000000{number}_x", display_name=name, size=1, mtime=0
        )
        SearchText.objects.create(artifact=file, tokens=token_stream(text))
        return file

    return add


def found(query):
    return list(Artifact.objects.search(query))


TEXT = """本季報價單已寄出，第3季Q3營收 12,500 元。請求書を送付しました。データベース
The Quarterly Forecast for ＡＣＭＥ, invoice INV-2041, mei@example.com. 𠮷田さん 견적서를 보냅니다"""


@pytest.mark.parametrize(
    "query",
    [
        *("報價", "價單", "報價單已寄出", "寄", "出", "第3季", "季q3營", "12,500", "𠮷田", "견적서"),
        *("請求書", "送付", "データ", "ﾃﾞｰﾀ", "ベース"),
        *("forecast", "QUARTER", "acme", "inv-2041", "mei@example.com", '"quarterly forecast"', "「報價單」"),
        *("forecast 報價", "報價\u3000送付"),
    ],
)
def test_what_a_document_says_is_found(holding, query):
    wanted, _other = holding(TEXT), holding("Nothing of the kind 其他")
    assert found(query) == [wanted]


@pytest.mark.parametrize(
    "query", ["價報", "報單", "出第", "204", "cast", '"forecast quarterly"', "報價 absent"]
)
def test_what_it_does_not_say_is_not(holding, query):
    holding(TEXT)
    assert found(query) == []


def test_a_phrase_is_not_put_together_from_scattered_pieces(holding):
    holding("報價很高，價單很長")
    assert found("報價單") == []


def test_a_phrase_late_in_a_long_text_is_found(holding):
    file = holding("報價 單據 " * 20_000 + "報價單據")
    assert found("報價單據") == [file]


def test_a_text_of_ever_new_words_is_cut_to_what_an_index_can_hold(holding):
    han = [chr(0x4E00 + number) for number in range(500)]
    file = holding("開頭" + "".join(first + second for first in han for second in han))
    assert found("開頭") == [file]


def test_names_are_found_by_any_part_and_together_with_the_text(holding):
    file, _other = holding("sum total", "Ärger_100%報告.xlsx"), holding("sum", "1000.xlsx")
    for query in ("äRGER", "rge", "報告", "100%", "_", "報告 total", file.name):
        assert found(query) == [file], query


def test_a_text_that_is_replaced_or_deleted_is_found_no_more(holding):
    file = holding("舊的")
    SearchText(artifact=file, tokens=token_stream("新的")).save()
    assert (found("舊的"), found("新的")) == ([], [file])
    SearchText.objects.all().delete()
    assert found("新的") == []


@pytest.mark.parametrize(
    "query", ['"', "*", "a OR b", "NEAR(a b)", "a:*|!b", "') --", "\\", "%", "\0z", "tokens:x"]
)
def test_a_query_is_only_text(holding, query):
    file = holding("plain words")
    assert found(f"plain {query} absent") == []
    assert found(f"plain {query}") == ([file] if query == '"' else [])


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    text=st.text("報價單のデー", min_size=1, max_size=12),
    query=st.text("報價單のデー", min_size=1, max_size=3),
)
def test_unspaced_text_is_found_exactly_when_it_holds_the_query(holding, text, query):
    Artifact.objects.all().delete()
    holding(text)
    assert bool(found(query)) == (query in text)
