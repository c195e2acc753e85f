"""Installed outside the checkout, the service has its templates, translations, static files and skills."""

import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.service import Service

CHECKOUT = Path(__file__).parents[2]


def run(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def repository(folder):
    """A repository of the working tree as it is, committed or not."""
    for name in run("git", "ls-files", "-z", "-co", "--exclude-standard", cwd=CHECKOUT).split("\0"):
        if (CHECKOUT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, folder / name)
    run("git", "init", cwd=folder)
    run("git", "add", ".", cwd=folder)
    run("git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-m", "All", cwd=folder)
    return folder


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_service_runs_the_demo_and_shows_it_in_chinese(tmp_path, source):
    sources, target = repository(tmp_path / "sources"), tmp_path / "venv"
    package = f"git+{sources.as_uri()}"
    if source == "wheel":
        run(sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path / "dist", sources)
        [package] = tmp_path.glob("dist/*.whl")
    venv.create(target, symlinks=True)
    install = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-build-isolation",
        "--ignore-installed",
    ]
    run(*install, "--target", tmp_path / "staged", package)
    shutil.rmtree(sources)
    # The dependencies are borrowed, without the .pth file that leads to the checkout.
    [site] = target.glob("lib/python*/site-packages")
    (site / "borrowed.pth").write_text(f"{tmp_path / 'staged'}\n{sysconfig.get_path('purelib')}\n")
    command = [target / "bin" / "python", tmp_path / "staged" / "bin" / "duduclaw"]

    with Service(tmp_path / "home", command=command) as service:
        assert (
            str(tmp_path) in service.manage("shell", "-c", "import duduclaw; print(duduclaw.__file__)").stdout
        )
        assert "not made" not in service.manage("demo").stdout
        assert service.http.post("/api/turns", json={"agent": "demo", "text": "A PDF"}).json()["skills"] == [
            "pdf"
        ]
        files = service.http.get("/api/files").json()["files"]
        assert {service.http.get(file["preview_url"]).content[:4] for file in files} == {b"%PDF"}
        page = service.console_page("/admin/artifacts/artifact/", language="zh-Hant")
        assert "來源" in page
        assert "見積書.xlsx" in page
        assert service.http.get("/static/console/files.css").is_success
