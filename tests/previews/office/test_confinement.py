"""A document gets nothing from outside itself. The profile alone must see to it, and so must the sandbox."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from artifacts.system.file_types import format_of
from previews.office import Office, profile
from tests.agents.ways import EACH_WAY, confine_by
from tests.documents import docx_bytes
from tests.previews import making
from tests.previews.looking import colours_of, named, own_processes, text_of

MAGENTA = (255, 0, 255)
CANARY = making.image_bytes(MAGENTA)


@pytest.fixture
def listener():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Length", len(CANARY))
            self.end_headers()
            self.wfile.write(CANARY)

        def log_message(self, *arguments):
            server.requests.append(self.requestline)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}/canary.png"
        threading.Thread(target=server.serve_forever, args=[0.05]).start()
        yield server
        server.shutdown()


@pytest.fixture
def canary(tmp_path):
    (tmp_path / "canary.png").write_bytes(CANARY)
    return (tmp_path / "canary.png").as_uri()


@pytest.fixture
def trusting_profile(monkeypatch):
    scripting = profile._SETTINGS["Office.Common/Security/Scripting"]
    monkeypatch.setitem(scripting, "BlockUntrustedRefererLinks", False)


@pytest.fixture(scope="module")
def unsandboxed():
    with Office(timeout=500) as office:

        def convert(name, data):
            with pytest.MonkeyPatch.context() as patch:
                patch.setenv("DUDUCLAW_SANDBOX", "off")
                return office.converted(data, format_of(name), "pdf")

        yield convert


def linked_pictures(canary, listener):
    """Whether each picture is drawn by a LibreOffice that starts now."""
    with Office(timeout=500) as office:
        documents = (making.docx_linking_to(url) for url in (canary, listener.url))
        return [
            MAGENTA in colours_of(office.converted(data, format_of("a.docx"), "pdf")) for data in documents
        ]


def test_with_neither_defence_the_canary_would_show(canary, listener, trusting_profile, monkeypatch):
    monkeypatch.setenv("DUDUCLAW_SANDBOX", "off")
    assert linked_pictures(canary, listener)[0]
    assert listener.requests


@pytest.mark.parametrize("way", EACH_WAY)
def test_the_sandbox_alone_keeps_linked_pictures_out(canary, listener, trusting_profile, monkeypatch, way):
    confine_by(way, monkeypatch)
    assert (linked_pictures(canary, listener), listener.requests) == ([False, False], [])


@pytest.mark.parametrize("uno", [True, False], ids=["resident", "one-shot"])
def test_the_profile_alone_keeps_linked_pictures_out(canary, listener, monkeypatch, uno):
    monkeypatch.setenv("DUDUCLAW_SANDBOX", "off")
    if not uno:
        monkeypatch.setenv("DUDUCLAW_UNO_PYTHON", "/no/such/python")
    assert (linked_pictures(canary, listener), listener.requests) == ([False, False], [])


def test_a_linked_section_shows_what_was_saved(unsandboxed, tmp_path):
    (tmp_path / "canary.odt").write_bytes(making.odf_bytes("text", "<text:p>Canary</text:p>"))
    source = f'<text:section-source xlink:href="{(tmp_path / "canary.odt").as_uri()}"/>'
    section = f'<text:section text:name="s">{source}<text:p>Saved</text:p></text:section>'
    assert text_of(unsandboxed("a.odt", making.odf_bytes("text", section))) == "Saved"


def test_a_formula_fetches_nothing(unsandboxed, listener, tmp_path):
    (tmp_path / "canary.csv").write_text("Canary\n")

    def fill(workbook):
        sheet = workbook.add_worksheet()
        sheet.write("A1", "Links")
        sheet.write_formula("A2", f'=_xlfn.WEBSERVICE("{listener.url}")')
        sheet.write_formula("A3", f"=INDIRECT(\"'{(tmp_path / 'canary.csv').as_uri()}'#$Sheet1.A1\")")

    text = text_of(unsandboxed("a.xlsx", making.workbook_bytes(fill)))
    assert ("Links" in text, "Canary" in text, listener.requests) == (True, False, [])


def test_a_macro_does_not_run(unsandboxed):
    assert (
        text_of(unsandboxed("a.odt", making.odt_with_macro('ThisComponent.Text.String = "Ran"'))) == "Saved"
    )


def test_the_servers_secrets_do_not_reach_libreoffice(monkeypatch):
    monkeypatch.setenv("DUDUCLAW_DATABASE_URL", "a secret")
    before = own_processes()
    with Office(timeout=500) as office:
        office.converted(docx_bytes(), format_of("a.docx"), "pdf")
        (soffice,) = named("soffice.bin", own_processes() - before)
        assert "a secret" not in soffice.environ().values()
