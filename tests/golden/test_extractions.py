import json

import pytest

from tests.golden import DIGESTS, digests, readings
from tests.specimens import shared

GOLDEN = json.loads(DIGESTS.read_text())


@pytest.mark.parametrize("name", GOLDEN)
def test_a_real_document_reads_as_it_did(name, libreoffice):
    shared(name)
    assert digests(readings(name, libreoffice)) == GOLDEN[name]
