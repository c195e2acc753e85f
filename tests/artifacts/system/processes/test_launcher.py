import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

import pytest

from artifacts.system.processes import landlock, launcher, programs
from artifacts.system.processes.launcher import Confinement, Unconfinable, Way, launch
from artifacts.system.processes.temporary import TemporaryFolder
from tests.agents import doors, trespasser
from tests.agents.ways import EACH_WAY, confine_by

TRESPASSER = Path(trespasser.__file__)
NOBODY = 65534


@pytest.fixture(params=[*EACH_WAY, "landlock-2", "landlock-4"])
def way(request, monkeypatch):
    """Also with only the rights that the kernels of Debian 12 and Ubuntu 24.04 have."""
    name, _, version = request.param.partition("-")
    if version:
        oldest = min(int(version), landlock.version())
        monkeypatch.setattr(landlock, "version", lambda: oldest)
    confine_by(name, monkeypatch)
    return request.param


def output_of(command, confinement, given="", **options):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    env = {"PATH": os.environ["PATH"]}
    with (
        TemporaryFolder() as folder,
        launch(command, confinement, folder, env=env, text=True, **pipes, **options) as process,
    ):
        output, errors = process.communicate(given, 300)
    assert process.returncode == 0, errors
    return output


def opened(attempts, confinement):
    return json.loads(output_of([sys.executable, str(TRESPASSER)], confinement, json.dumps(attempts)))


@pytest.fixture
def every_door(tmp_path):
    with doors.to_the_machine() as machine:
        yield (
            machine
            | doors.to_a_forbidden(tmp_path / "forbidden")
            | doors.to_change(tmp_path / "shown", "shown")
        )


def test_unconfined_every_door_opens(every_door):
    assert opened(every_door, None) == list(every_door)


def test_confined_none_does(every_door, way, tmp_path):
    allowed = {"allowed": ("read", doors.canary(tmp_path / "shown/allowed"))}
    confinement = Confinement(read=[TRESPASSER, tmp_path / "shown"], network=True, required=True)
    assert opened(every_door | allowed, confinement) == ["allowed"]


def test_where_it_may_write_it_can_do_all_that(way, tmp_path):
    attempts = doors.to_a_forbidden(tmp_path)
    # Under bubblewrap, its temporary folder is another mount.
    del attempts["link forbidden"], attempts["move"]
    if way == "landlock-2":
        del attempts["truncate forbidden"], attempts["truncate_by_opening forbidden"]
    assert opened(attempts, Confinement(read=[TRESPASSER], write=[tmp_path], required=True)) == list(attempts)


def test_everyday_programs_work(way):
    script = """
        set -e
        mkdir -p a/b; printf '#!/bin/sh\\necho ran' > a/b/run; chmod +x a/b/run; touch -d 2020-02-02 a/b/run
        cp -a a c; mv c/b d; tar cf t.tar d; rm -r d; tar xf t.tar; sed -i s/ran/runs/ a/b/run
        d/run; a/b/run; date -r d/run +%F; cat <(echo piped); echo shown > /dev/stdout
        sleep 300 & kill $!; nice true; timeout 0.1 sleep 300 || echo timed; head -c 4 /proc/self/status
    """
    output = output_of(["bash", "-c", script], Confinement(network=True, required=True))
    assert output.split() == ["ran", "runs", "2020-02-02", "piped", "shown", "timed", "Name"]


@pytest.mark.parametrize("address", ["own", "/tmp/own", "\0own"])
def test_its_own_sockets_work(way, address):
    code = f"""
        import socket
        server, client = socket.create_server({address!r}, family=socket.AF_UNIX), socket.socket(socket.AF_UNIX)
        client.connect({address!r})
        client.send(b"hello")
        print(server.accept()[0].recv(5).decode())
    """
    assert output_of([sys.executable, "-c", textwrap.dedent(code)], Confinement(required=True)) == "hello\n"


def test_it_has_the_network_only_if_given_and_never_a_closed_port(way):
    with socket.create_server(("127.0.0.1", 0)) as first, socket.create_server(("127.0.0.1", 0)) as second:
        attempts = {
            "first": ("connect_tcp", first.getsockname()[1]),
            "second": ("connect_tcp", second.getsockname()[1]),
        }
        assert opened(attempts, Confinement(read=[TRESPASSER], required=True)) == []
        assert opened(attempts, Confinement(read=[TRESPASSER], network=True, required=True)) == list(attempts)
        closed = frozenset([attempts["second"][1]])
        confinement = Confinement(read=[TRESPASSER], network=True, closed_ports=closed, required=True)
        if landlock.version() >= landlock.PORTS_VERSION:
            assert opened(attempts, confinement) == ["first"]
        else:
            with pytest.raises(Unconfinable, match=r"Linux 6\.7"):
                opened(attempts, confinement)


def test_what_is_hidden_stays_so_inside_a_granted_folder(way, tmp_path):
    names = ("program", "deep/program", "deep/home/secret.key", "deep/home/workspace/file")
    attempts = {name: ("read", doors.canary(tmp_path / name)) for name in names}
    attempts |= {f"see {name}": ("see", str(tmp_path / name)) for name in names}
    read = [TRESPASSER, tmp_path, tmp_path / "deep/home/workspace"]
    found = opened(attempts, Confinement(read=read, hidden=[tmp_path / "deep/home"], required=True))
    assert found == [name for name in attempts if "secret" not in name]


def test_of_a_checkout_it_sees_only_the_packages(way):
    names = ("previews", "manage.py", "tests")
    attempts = {name: ("see", str(programs.PACKAGES_FOLDER / name)) for name in names}
    with tempfile.NamedTemporaryFile(suffix=".py") as copy:
        shutil.copy(TRESPASSER, copy.name)
        confinement = Confinement(read=[Path(copy.name), programs.PACKAGES_FOLDER.parent], required=True)
        assert json.loads(output_of([sys.executable, copy.name], confinement, json.dumps(attempts))) == [
            "previews"
        ]


@pytest.mark.parametrize("way", EACH_WAY, indirect=True)
@pytest.mark.parametrize(("script", "status"), [("exit 3", 3), ("kill -PIPE $$", 141), ("kill -INT $$", 130)])
def test_the_tether_passes_on_how_its_command_ended(way, script, status):
    with TemporaryFolder() as folder, launch(["sh", "-c", script], Confinement(), folder, env={}) as process:
        assert process.wait() == status


def test_where_neither_way_works_only_what_need_not_be_confined_runs(monkeypatch, tmp_path):
    monkeypatch.setattr(landlock, "version", lambda: 0)
    monkeypatch.setattr(shutil, "which", lambda name: None)
    assert output_of(["echo", "ran"], Confinement()) == "ran\n"
    with pytest.raises(Unconfinable, match=r"bubblewrap \(bwrap\) is not installed; Landlock is turned off"):
        output_of(["echo", "ran"], Confinement(required=True))


def test_turning_the_sandbox_off_frees_nothing_that_must_be_confined(monkeypatch, tmp_path):
    monkeypatch.setenv(launcher.SETTING, "off")
    attempts = {"read": ("read", doors.canary(tmp_path / "file"))}
    assert opened(attempts, Confinement(read=[TRESPASSER])) == ["read"]
    assert opened(attempts, Confinement(read=[TRESPASSER], required=True)) == []


# Run by the system's Python from a copy, since another user may not be able to reach this installation.
_AS_ANOTHER = """
import errno, json, os, subprocess, sys
from pathlib import Path
from artifacts.system.processes import kernel, launcher, notifications, seccomp, system_calls
from artifacts.system.processes.temporary import TemporaryFolder
import doors

if sys.argv[1] == "forbidden":
    # As a container's default profile does it.
    numbers = (56, 272, 435) if os.uname().machine == "x86_64" else (220, 97, 435)
    system_calls.NUMBERS.update(zip(("clone", "unshare", "clone3"), numbers))
    flags = [seccomp._Argument(0, flag, flag) for flag in (0x10000000, 0x20000)]
    kernel.forgo_new_privileges()
    rules = [seccomp._refuse("clone unshare", errno.EPERM, flag) for flag in flags]
    notifications.install(seccomp._compile([*rules, seccomp._refuse("clone3", errno.ENOSYS)]))
script, found = Path("trespasser.py").absolute(), []
for confinement in (None, launcher.Confinement(read=[script], network=True, required=True)):
    with doors.to_the_machine() as machine, TemporaryFolder() as other, TemporaryFolder() as folder:
        attempts = machine | doors.to_a_forbidden(other.path)
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with launcher.launch([sys.executable, str(script)], confinement, folder, env={}, **pipes) as process:
            found.append(json.loads(process.communicate(json.dumps(attempts).encode())[0]))
print(json.dumps([launcher.way(), found[0] == list(attempts), found[1]]))
"""


@pytest.mark.parametrize("namespaces", ["allowed", "forbidden"])
@pytest.mark.parametrize("user", [None, NOBODY], ids=["this user", "nobody"])
def test_any_user_is_confined_with_namespaces_or_without(namespaces, user, monkeypatch):
    if user and os.getuid():
        pytest.skip("The tests run as an ordinary user already.")
    confine_by("landlock", monkeypatch)
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(programs.PACKAGES_FOLDER / "artifacts/system", f"{folder}/artifacts/system")
        for module in (doors, trespasser):
            shutil.copy(module.__file__, folder)
        subprocess.run(["chmod", "-R", "a+rX", folder], check=True)
        command = ["/usr/bin/python3", "-B", "-c", _AS_ANOTHER, namespaces]
        done = subprocess.run(
            command, cwd=folder, env={}, user=user, group=user, capture_output=True, text=True
        )
    assert done.returncode == 0, done.stderr
    chosen, all_open_unconfined, open_confined = json.loads(done.stdout)
    assert (all_open_unconfined, open_confined) == (True, [])
    assert namespaces == "allowed" or chosen == Way.LANDLOCK
