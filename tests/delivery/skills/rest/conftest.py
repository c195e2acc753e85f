import pytest


@pytest.fixture
def post(api):
    def send(name="report.docx", source="# Report\n\nAll is well.", **more):
        return api.post("/api/documents", {"agent": "sales", "name": name, "source": source, **more})

    return send
