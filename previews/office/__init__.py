"""LibreOffice as a library, in plain Python: `with Office() as office: office.convert(source, target)`."""

from artifacts.documents.office import Abridged
from previews.office.supervisor import Office

__all__ = ["Abridged", "Office"]
