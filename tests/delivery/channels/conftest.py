import pytest

from tests.platforms import SERVERS


@pytest.fixture(params=SERVERS)
def platform(request):
    with SERVERS[request.param]() as server:
        yield server
