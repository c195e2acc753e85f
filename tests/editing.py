from pathlib import Path

from artifacts.documents.files import local_files
from artifacts.documents.operations import editing
from artifacts.documents.operations.registry import parsed
from delivery.skills.own_office import OwnOffice


def edit(source, target, *operations, office=None, **review):
    """Carries out operations as the engine does, and returns its report."""
    with OwnOffice() as own:
        return editing.edit(
            Path(source), Path(target), parsed(list(operations)), local_files(Path()), office or own, **review
        )
