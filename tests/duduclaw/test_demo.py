from django.core.management import call_command

from artifacts.models import Artifact


def test_the_demo_really_delivers_and_shows_each_origin(transactional_db, home, admin_client):
    call_command("demo")
    files = admin_client.get("/api/files", {"agent": "demo"}).json()["files"]
    assert {file["display_name"]: (file["origin"], file["attribution"]) for file in files} == {
        "Service agreement summary.pdf": ("declared", None),
        "門市營收.csv": ("uploaded", "exact"),
        "Product roadmap.pptx": ("declared", "inferred"),
        "第三季營運報告.docx": ("declared", "exact"),
        "見積書.xlsx": ("swept", None),
    }
    assert Artifact.objects.filter(deliveries__status="linked").count() == 4
