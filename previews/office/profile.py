"""The profile that each LibreOffice starts from: no macros, no link updates, no linked content.

Everything that decides what a PDF looks like is set here too, so resident and one-shot conversions agree.
"""

from pathlib import Path

_ALWAYS, _NEVER = 0, 1
_ALL = 2**31 - 1
_PDF = "Office.Common/Filter/PDF/Export"
_SETTINGS: dict[str, dict[str, bool | int | str]] = {
    "Office.Common/Security/Scripting": {
        "DisableMacrosExecution": True,
        "MacroSecurityLevel": 3,
        "DisableActiveContent": True,
        # Without this, a picture that links to a local file or a URL is drawn into the PDF.
        "BlockUntrustedRefererLinks": True,
    },
    # Writer and Calc number "never" differently.
    "Office.Writer/Content/Update": {"Link": 2},
    "Office.Calc/Content/Update": {"Link": 1},
    _PDF: {
        "ExportBookmarks": True,
        "EmbedStandardFonts": True,
        "ExportFormFields": False,
    },
    "Office.Common/Misc": {"UseLocking": False, "UseOpenCL": False, "FirstRun": False},
    # Past 20 charts and equations, the oldest would be unloaded, and drawn from a picture of another size.
    "Office.Common/Cache/Writer": {"OLE_Objects": _ALL},
    "Office.Common/Cache/DrawingEngine": {"OLE_Objects": _ALL},
    # Equations of a docx all get this size, whatever their text has. Its own 12 stands out of a line.
    "Office.Math/StandardFormat": {"BaseSize": 11},
    "Office.Common/History": {"PickListSize": 0},
    "Office.Common/Save/Document": {"GenerateThumbnail": False, "CreateBackup": False},
    "Office.Common/Undo": {"Steps": 0},
    "Office.Recovery/RecoveryInfo": {"Enabled": False},
    "Office.Recovery/AutoSave": {"Enabled": False},
    "Office.Linguistic/SpellChecking": {"IsSpellAuto": False},
    # Decides the shapes of Han characters in a document that names neither a CJK face nor a language.
    "Office.Linguistic/General": {"DefaultLocale_CJK": "zh-TW"},
    "Setup/Office": {"ooSetupInstCompleted": True},
}


def write_profile(folder: Path, *, recalculate: bool = False, tagged: bool = False) -> None:
    mode = _ALWAYS if recalculate else _NEVER
    settings = _SETTINGS | {"Office.Calc/Formula/Load": {"OOXMLRecalcMode": mode, "ODFRecalcMode": mode}}
    settings[_PDF] = settings[_PDF] | {"UseTaggedPDF": tagged}
    items = (
        f'<item oor:path="/org.openoffice.{path}"><prop oor:name="{name}" oor:op="fuse">'
        f"<value>{str(value).lower() if isinstance(value, bool) else value}</value></prop></item>"
        for path, values in settings.items()
        for name, value in values.items()
    )
    (folder / "user").mkdir(parents=True, exist_ok=True)
    (folder / "user" / "registrymodifications.xcu").write_text(
        '<?xml version="1.0" encoding="UTF-8"?>\n<oor:items xmlns:oor="http://openoffice.org/2001/registry">\n'
        + "\n".join(items)
        + "\n</oor:items>\n",
        encoding="utf-8",
    )
