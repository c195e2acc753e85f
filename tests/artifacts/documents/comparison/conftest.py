import pytest


@pytest.fixture
def changes(succeeds):
    """The lines of `compare` that each tell of a change."""

    def compare(old, new):
        lines = succeeds("compare", old, new).splitlines()[1:]
        return [line for line in lines if not line.startswith(("Compared:", "Not compared:", "warning:"))]

    return compare


@pytest.fixture
def created(succeeds, tmp_path):
    def create(name, source, *options):
        (tmp_path / "source.md").write_text(source)
        succeeds("create", "source.md", "-o", name, *options)
        return name

    return create
