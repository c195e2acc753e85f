import zipfile
from dataclasses import dataclass
from pathlib import Path

import pytest
from lxml import etree
from PIL import Image

from artifacts.documents.commands.create import create
from artifacts.documents.commands.create_settings import Options
from artifacts.documents.files import local_files


@dataclass(frozen=True)
class Made:
    path: Path
    findings: list

    @property
    def codes(self):
        return [finding.code for finding in self.findings]

    @property
    def parts(self):
        with zipfile.ZipFile(self.path) as package:
            return {name: package.read(name) for name in package.namelist()}

    def find(self, part, path):
        """XPath in one part, with the prefixes that it declares."""
        root = etree.fromstring(self.parts[part])
        return root.xpath(path, namespaces={prefix or "x": uri for prefix, uri in root.nsmap.items()})


@pytest.fixture
def make(tmp_path, office):
    def run(source, extension, **options):
        target = tmp_path / f"made.{extension}"
        return Made(target, create(source, target, local_files(tmp_path), office, Options(**options)))

    return run


@pytest.fixture
def photo(tmp_path):
    Image.new("RGB", (1600, 900), "teal").save(tmp_path / "photo.png")
    return "photo.png"
