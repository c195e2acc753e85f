"""What would keep an agent's turns from running on this machine, for `duduclaw agent` and `duduclaw check`."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.core import checks
from django.db import DatabaseError

from artifacts.system.processes import launcher
from artifacts.system.processes.launcher import Unconfinable
from delivery.models import Profile
from delivery.runtimes.named_paths import path_in
from delivery.runtimes.process import locate
from delivery.turns.confinement import Bounds, how_turns_are_confined

_WAYS_OUT = "See docs/confinement.md. Or give the agent --url, or --unconfined if you confine it yourself."


def run_here() -> list[Profile]:
    return [each for each in Profile.objects.filter(url="").order_by("pk") if each.preset or each.command]


def troubles_of(profile: Profile) -> Iterator[str]:
    program = profile.command[0] if profile.command else profile.preset
    if not program:
        return
    directory = profile.agent.directory
    found = locate(program, directory)
    if found is None:
        yield f"{program} is no program on this PATH, nor one relative to the agent's directory."
    if profile.unconfined:
        return
    try:
        how_turns_are_confined()
    except Unconfinable as error:
        yield f"Its turns will not run, since they cannot be confined: {error}. {_WAYS_OUT}"
    bounds = Bounds(profile)
    for path in (found and Path(found), *(path_in(word, directory) for word in profile.command[1:])):
        if path and path != directory and bounds.is_out_of_reach(path):
            yield f"Its turns cannot read {path}, though the command names it."
    for given in (*profile.read_paths, *profile.write_paths):
        reason = bounds.objection(Path(given), write=given in profile.write_paths)
        if reason or not os.path.exists(given):
            yield f"Its turns do not get {given}: {reason or 'it is gone'}."


@checks.register("agents")
def check_confinement(**kwargs: Any) -> list[checks.CheckMessage]:
    """A warning, since an error would stop `serve`, which has other work too."""
    try:
        launcher.way()
        with suppress(DatabaseError):
            how_turns_are_confined()
    except Unconfinable as error:
        message = f"An agent's command cannot be confined here, so its turns will not run: {error}."
        return [checks.Warning(message, hint=_WAYS_OUT, id="delivery.W001")]
    return []
