from artifacts.documents.formats import reading
from delivery.skills.own_office import OwnOffice


def extract(source, name=None, *, office=None, **selection):
    """Reads a file as the engine does, with a LibreOffice of its own unless it is given one."""
    with OwnOffice() as own:
        return reading.extract(source, name, office=office or own, **selection)
