import pytest

from delivery.channels.http import MAX_DETAIL, MAX_WAIT, Http
from delivery.channels.protocol import Verdict
from tests.platforms.driving import failure
from tests.platforms.server import Loopback, Response


@pytest.fixture
def server():
    with Loopback() as server:
        yield server


@pytest.mark.parametrize("sized", [True, False])
def test_an_answer_that_trickles_is_cut_at_the_deadline(server, sized):
    # Left alone it would take hours, and no single read would time out.
    server.answer = lambda request: Response(bytes(10**6), trickle=True, sized=sized)
    assert failure(Http(0.5, ()).request, "GET", server.url).detail == "timed out"


@pytest.mark.parametrize(("posts", "verdict"), [(True, Verdict.UNKNOWN), (False, Verdict.RETRY)])
def test_silence_leaves_only_a_posting_request_in_doubt(server, posts, verdict):
    server.answer = lambda request: server.closing.wait() and Response()
    error = failure(Http(1.5, ()).request, "POST", server.url, posts=posts, json={})
    assert (error.verdict, error.detail) == (verdict, "timed out")


def test_no_request_starts_after_the_deadline(server):
    assert failure(Http(0, ()).request, "POST", server.url, posts=True).verdict is Verdict.RETRY
    assert server.requests == []


def test_a_proxy_that_never_opens_its_tunnel_has_passed_nothing_on(server, monkeypatch):
    server.answer = lambda request: server.closing.wait() and Response()
    monkeypatch.setenv("https_proxy", server.url)
    monkeypatch.setenv("no_proxy", "")
    target = server.url.replace("http:", "https:")
    assert failure(Http(1.5, ()).request, "POST", target, posts=True, json={}).verdict is Verdict.RETRY
    assert [request.method for request in server.requests] == ["CONNECT"]


def test_a_gateway_timeout_leaves_a_post_in_doubt(server):
    server.answer = lambda request: Response(status=504)
    http = Http(60, ())
    assert http.failure(http.request("POST", server.url), posts=True).verdict is Verdict.UNKNOWN


def test_outside_words_become_one_short_line_without_secrets():
    detail = Http(1, ["abc123"]).error(Verdict.RETRY, "bad\n token\0 abc123 " + "x" * 999).detail
    assert detail.startswith("bad token *** x")
    assert len(detail) == MAX_DETAIL


@pytest.mark.parametrize(
    ("stated", "wait"), [("1.5", 1.5), (0, 0), ("1e99", MAX_WAIT), ("nan", None), (-1, None), ("soon", None)]
)
def test_a_stated_wait_is_taken_only_if_it_makes_sense(stated, wait):
    assert Http(1, ()).error(Verdict.RETRY, "", stated).wait == wait
