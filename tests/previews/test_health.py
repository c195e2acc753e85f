import re
import sys

import pytest
from django.core import checks

from previews.health import health


def findings():
    return {finding.id: finding for finding in checks.run_checks(tags=["previews"])}


def test_a_complete_machine_is_described():
    found = health()
    assert re.fullmatch(r"\d+(\.\d+)+", found.version)
    assert (found.soffice.exists(), found.uno, found.languages_without_font) == (True, True, [])
    # Containers often forbid the sandbox.
    assert set(findings()) <= {"previews.W003"}


@pytest.mark.parametrize(
    ("variable", "value", "check", "named"),
    [
        ("DUDUCLAW_SOFFICE", "/no/such/soffice", "previews.W001", "LibreOffice"),
        ("DUDUCLAW_UNO_PYTHON", "/no/such/python", "previews.W002", "uno"),
        ("DUDUCLAW_SANDBOX", "off", "previews.W003", "DUDUCLAW_SANDBOX"),
    ],
)
def test_what_is_missing_is_named_with_its_remedy(monkeypatch, variable, value, check, named):
    monkeypatch.setenv(variable, value)
    finding = findings()[check]
    assert named in finding.msg
    assert "install" in finding.hint


def test_missing_cjk_fonts_are_named(monkeypatch, tmp_path):
    (tmp_path / "fonts.conf").write_text("<fontconfig/>")
    monkeypatch.setenv("FONTCONFIG_FILE", str(tmp_path / "fonts.conf"))
    assert "Traditional Chinese" in findings()["previews.W004"].msg


def test_missing_libmagic_is_an_error(monkeypatch):
    monkeypatch.setitem(sys.modules, "magic", None)
    assert findings()["previews.E001"].is_serious()
