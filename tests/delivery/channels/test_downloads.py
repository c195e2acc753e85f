import io
from dataclasses import replace

import pytest

from artifacts.system.fence import MAX_FILE_SIZE
from artifacts.system.refusal import Cause, Refusal
from delivery.channels import TRANSPORTS
from delivery.channels.incoming import Attachment
from delivery.channels.protocol import Verdict
from tests.platforms.driving import failure, only, receive, transport
from tests.platforms.server import Loopback, Response
from tests.platforms.slack import LOGIN_PAGE


def attach(platform, name="合約.pdf", data=b"%PDF-1.7"):
    event = platform.message("", [(name, data)])
    if platform.kind == "discord":
        return Attachment(name, event["attachments"][0]["url"], len(data))
    return receive(platform, platform.sign(event)).messages[0].attachments[0]


def download(platform, attachment, **config):
    into = io.BytesIO()
    transport(platform, **config).download(attachment, into)
    return into.getvalue()


def refusal(platform, attachment, **config):
    with pytest.raises(Refusal) as raised:
        download(platform, attachment, **config)
    return raised.value


def test_a_file_of_exactly_the_limit_is_downloaded_whole(platform):
    data = bytes(range(256)) * (MAX_FILE_SIZE // 256)
    assert download(platform, attach(platform, data=data)) == data


def test_a_file_announced_as_too_large_is_refused_without_a_request(platform):
    assert refusal(platform, replace(attach(platform), size=MAX_FILE_SIZE + 1)).cause is Cause.TOO_LARGE
    assert platform.requests == []


@pytest.mark.parametrize("sized", [True, False])
def test_a_file_that_turns_out_too_large_is_refused(platform, sized):
    platform.download = Response(bytes(MAX_FILE_SIZE + 1), sized=sized)
    assert refusal(platform, attach(platform)).cause is Cause.TOO_LARGE


@pytest.mark.parametrize("name", ["合約.pdf", "data.csv"])
def test_a_login_page_is_a_failed_download(platform, name):
    platform.download = LOGIN_PAGE
    error = refusal(platform, attach(platform, name))
    assert error.cause is Cause.DOWNLOAD_FAILED
    assert "login page" in error.detail


def test_a_page_that_somebody_really_sent_is_a_file(platform):
    assert download(platform, attach(platform, "report.html", b"<html>Q3</html>")) == b"<html>Q3</html>"


@only("slack")
def test_slacks_login_page_is_not_taken_for_a_page_that_was_sent(platform):
    attachment = attach(platform, "report.html", b"<html>Q3</html>")
    assert refusal(platform, attachment, token="xoxb-without-scope").cause is Cause.DOWNLOAD_FAILED


def test_a_download_that_breaks_off_is_worth_another_try(platform):
    platform.download = Response(b"%PDF", headers={"Content-Length": 8})
    assert failure(download, platform, attach(platform)).verdict is Verdict.RETRY


def test_a_file_that_is_gone_is_not(platform):
    attachment = attach(platform)
    platform.stored.clear()
    assert failure(download, platform, attachment).verdict is Verdict.GIVE_UP


def test_a_redirect_to_another_host_is_not_followed(platform):
    with Loopback() as other:
        platform.download = Response(status=302, headers={"Location": f"{other.url}/file"})
        assert "not one of the platform's own" in refusal(platform, attach(platform)).detail
    assert other.requests == []


@only("slack", "discord")
def test_an_address_on_another_host_is_not_fetched(platform):
    with Loopback() as other:
        assert refusal(platform, Attachment("a.pdf", f"{other.url}/file")).cause is Cause.DOWNLOAD_FAILED
    assert other.requests == []


@only("slack")
def test_a_redirect_within_the_platform_is_followed_but_not_for_ever(platform):
    attachment, answer = attach(platform), platform.answer
    moves = {"/moved": attachment.ref, "/loop": "/loop"}
    platform.answer = lambda r: (
        Response(b"", 302, {"Location": moves[r.path]}) if r.path in moves else answer(r)
    )
    assert download(platform, replace(attachment, ref=f"{platform.url}/moved")) == b"%PDF-1.7"
    assert refusal(platform, replace(attachment, ref=f"{platform.url}/loop")).detail == "too many redirects"


@pytest.mark.parametrize(
    ("kind", "address", "own"),
    [
        ("slack", "https://files.slack.com/files-pri/T1-F1/download/a.pdf", True),
        ("slack", "https://FILES.slack.com:443/a", True),
        ("slack", "http://files.slack.com/a", False),
        ("slack", "https://files.slack.com:8443/a", False),
        ("slack", "https://notslack.com/a", False),
        ("slack", "https://files.slack.com.example/a", False),
        ("slack", "https://files.slack.com@other.example/a", False),
        ("slack", "https://[", False),
        ("slack", "", False),
        ("discord", "https://cdn.discordapp.com/attachments/1/2/a.pdf?ex=1", True),
        ("whatsapp", "https://lookaside.fbsbx.com/whatsapp_business/attachments/?mid=1", True),
        ("line", "https://api-data.line.me/v2/bot/message/1/content", True),
        ("telegram", "https://cdn.discordapp.com/a", False),
    ],
)
def test_only_a_platforms_own_domains_count_as_its_hosts(kind, address, own):
    assert (address in TRANSPORTS[kind]({}, 0).hosts) is own
