"""LibreOffice as a second witness of tracked changes: what a docx says once it has accepted or rejected them all.

    old, new, rejected, accepted = reviewed((a, AS_IT_IS), (b, AS_IT_IS), (redline, REJECT), (redline, ACCEPT))

Each call starts LibreOffice once, so give it all the files together. The work is done by this same file in
LibreOffice's own Python, which cannot import the project.
"""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
import uuid
from contextlib import suppress
from pathlib import Path

ACCEPT, REJECT, AS_IT_IS = "AcceptAllTrackedChanges", "RejectAllTrackedChanges", ""
_PATIENCE = 600


def reviewed(*jobs):
    """For each pair of a file and a step, its text: a line for each paragraph, and `| a | b |` for each table row.

    Headers, footers, notes and text boxes follow the body. Lines without any text are left out.
    """
    import pytest

    from previews.office import installation
    from previews.office.profile import write_profile

    found = installation.find()
    if found is None or not found.has_uno():
        pytest.skip("No LibreOffice that Python can drive")
    with tempfile.TemporaryDirectory() as folder:
        write_profile(Path(folder))
        order = json.dumps([(Path(file).resolve().as_uri(), step) for file, step in jobs])
        command = [found.python, "-I", __file__, found.soffice, folder]
        environment = {"PATH": os.environ["PATH"], "HOME": folder, "LANG": "C.UTF-8"}
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment, start_new_session=True
        ) as driver:
            try:
                answer, _ = driver.communicate(order.encode(), timeout=_PATIENCE)
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(driver.pid, signal.SIGKILL)
    assert driver.returncode == 0, "LibreOffice could not review the files"
    return json.loads(answer)


def _each(container):
    members = container.createEnumeration()
    while members.hasMoreElements():
        yield members.nextElement()


def _lines(text):
    for block in _each(text):
        if block.supportsService("com.sun.star.text.TextTable"):
            rows = {}
            for name in block.getCellNames():
                cell = " / ".join(_lines(block.getCellByName(name)))
                rows.setdefault("".join(filter(str.isdigit, name)), []).append(cell)
            yield from (f"| {' | '.join(cells)} |" for cells in rows.values() if any(cells))
        elif block.getString().strip():
            yield block.getString()


def _text(document):
    texts = [document.Text]
    styles = document.StyleFamilies.getByName("PageStyles")
    margins = set()
    for style in (styles.getByIndex(index) for index in range(styles.Count)):
        for margin in ("Header", "Footer"):
            if style.isInUse() and getattr(style, f"{margin}IsOn"):
                for page in ("", "First", "Left"):
                    margins.update(_lines(getattr(style, f"{margin}Text{page}")))
    for notes in (document.Footnotes, document.Endnotes):
        texts += [notes.getByIndex(index) for index in range(notes.Count)]
    shapes = [document.DrawPage.getByIndex(index) for index in range(document.DrawPage.Count)]
    boxes = sorted(filter(None, (shape.getString() for shape in shapes if hasattr(shape, "getString"))))
    return "\n".join([*(line for text in texts for line in _lines(text)), *sorted(margins), *boxes])


def _drive(soffice, profile):
    import uno
    from com.sun.star.beans import PropertyValue
    from com.sun.star.connection import NoConnectException

    jobs, pipe = json.load(sys.stdin), f"pipe,name=review{uuid.uuid4().hex};urp;"
    options = ["--headless", "--norestore", f"-env:UserInstallation={Path(profile).as_uri()}"]
    office = subprocess.Popen([soffice, *options, f"--accept={pipe}"], stdout=subprocess.DEVNULL)
    own = uno.getComponentContext()
    resolver = own.ServiceManager.createInstanceWithContext("com.sun.star.bridge.UnoUrlResolver", own)
    context = None
    while context is None and office.poll() is None:
        try:
            context = resolver.resolve(f"uno:{pipe}StarOffice.ComponentContext")
        except NoConnectException:
            time.sleep(0.1)
    desktop, dispatcher = (
        context.ServiceManager.createInstanceWithContext(f"com.sun.star.frame.{name}", context)
        for name in ("Desktop", "DispatchHelper")
    )
    texts = []
    for url, step in jobs:
        document = desktop.loadComponentFromURL(url, "_blank", 0, (PropertyValue(Name="Hidden", Value=True),))
        assert document is not None, f"{url} does not open"
        if step:
            dispatcher.executeDispatch(document.CurrentController.Frame, f".uno:{step}", "", 0, ())
        texts.append(_text(document))
        document.close(True)
    json.dump(texts, sys.stdout)
    # It may be gone before it has answered.
    with suppress(Exception):
        desktop.terminate()
    office.wait()


if __name__ == "__main__":
    _drive(*sys.argv[1:])
