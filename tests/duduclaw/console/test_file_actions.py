import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from artifacts.models import SHARED, Artifact, Tombstone
from artifacts.system.fence import MAX_FILE_MIB
from delivery.models import Channel, Chat, Delivery
from delivery.outbound.replies import send_archived
from tests.documents import pdf_bytes, write

FILES = "/admin/artifacts/artifact/"


@pytest.fixture
def chat(telegram, agent):
    return Chat.objects.at(agent, Channel.objects.get(), telegram.chat, "大同商行")


def filled_in(visitor, url):
    """The values of the page's form as it is drawn."""
    return dict(visitor.read(url).xpath("//main//form")[0].form_values())


def test_uploads_are_kept_and_each_refusal_is_named(manager):
    given = {
        "合約.pdf": pdf_bytes(),
        "empty.pdf": b"",
        "fake.docx": b"text",
        "big.txt": b"x" * (MAX_FILE_MIB * 2**20 + 1),
    }
    files = [SimpleUploadedFile(name, content) for name, content in given.items()]

    page = manager.post(f"{FILES}upload/", {"agent": "sales", "files": files}).text

    assert Artifact.objects.values_list("display_name", "origin", "sender").get() == (
        "合約.pdf",
        "uploaded",
        "member",
    )
    assert "1 file was uploaded." in page
    assert "“empty.pdf” was not uploaded. The file is empty." in page
    assert "“fake.docx” was not uploaded. It is damaged" in page
    assert "“big.txt” was not uploaded. It is larger than the limit" in page


def test_an_upload_goes_only_to_ones_own_agents_and_is_shared_only_by_choice(manager, other_agent):
    assert manager.read(f"{FILES}upload/").xpath("//option/@value") == ["sales", SHARED]

    manager.post(f"{FILES}upload/", {"agent": "payroll", "files": SimpleUploadedFile("a.pdf", pdf_bytes())})

    assert not Artifact.objects.exists()


def test_without_the_permissions_the_actions_are_neither_offered_nor_allowed(reader, keep, chat):
    file = keep("a.pdf")

    offered = reader.words(FILES).replace("Uploaded", "") + reader.words(f"{FILES}{file.pk}/pane/")

    assert not [action for action in ("Upload", "Send…", "Erase…") if action in offered]
    for action in ("upload/", f"{file.pk}/send/", f"{file.pk}/send/{chat.pk}/", f"{file.pk}/erase/"):
        assert reader.post(FILES + action).status_code == 403


def test_the_confirmation_shows_which_version_a_chat_has_had(manager, keep, chat):
    send_archived(keep("報價.pdf", pdf_bytes("900")), chat, "", "mei")
    corrected = keep("報價.pdf", pdf_bytes("850"))

    versions = manager.read(f"{FILES}{corrected.pk}/send/{chat.pk}/").find_class("option")

    assert ["大同商行 Sent" in version.text_content() for version in versions] == [False, True]


def test_a_confirmation_that_is_submitted_twice_sends_once(manager, keep, chat, telegram):
    url = f"{FILES}{keep('報價.pdf').pk}/send/{chat.pk}/"
    form = filled_in(manager, url)

    outcomes = {manager.post(url, form).url for _ in range(2)}

    assert [file.name for file in telegram.files] == ["報價.pdf"]
    [outcome] = outcomes
    assert "The platform confirmed that it has the file." in manager.words(outcome)


def test_an_old_version_is_pointed_out_and_the_chosen_one_goes_to_its_thread(
    manager, reply, agent, chat, telegram
):
    for version in ("old", "new"):
        path = write(agent.directory / "報價.pdf", pdf_bytes(version))
        reply(f"📎DELIVER:{path}", **telegram.to, thread=telegram.thread)
    new, old = Artifact.objects.newest_first()
    url = f"{FILES}{old.pk}/send/{chat.pk}/"
    assert "is not the newest version" in manager.words(url)
    form = filled_in(manager, url)
    assert form["version"] == str(old.pk)

    manager.post(url, form | {"version": new.pk})

    assert (telegram.files[2].data, telegram.files[2].thread) == (pdf_bytes("new"), telegram.thread)


def test_a_file_goes_neither_to_another_agents_chat_nor_in_the_place_of_another(
    manager, member, keep, chat, other_agent
):
    other_agent.members.add(member)
    theirs = Chat.objects.at(other_agent, None, "c1")
    file, unrelated = keep("a.pdf"), keep("b.pdf")
    url = f"{FILES}{file.pk}/send/{chat.pk}/"
    form = filled_in(manager, url)

    assert manager.post(f"{FILES}{file.pk}/send/{theirs.pk}/", form).status_code == 404
    assert manager.post(url, form | {"version": unrelated.pk}).status_code == 200
    assert not Delivery.objects.exists()


@pytest.mark.parametrize("everything", [False, True])
def test_erase_lists_what_will_go_and_takes_only_what_was_ticked(manager, reply, agent, everything):
    for version in ("old", "new"):
        path = write(agent.directory / "報價.pdf", pdf_bytes(version))
        reply(f"📎DELIVER:{path}")
    url = f"{FILES}{Artifact.objects.newest_first()[0].pk}/erase/"
    page = manager.words(url)
    for line in (
        "links that still open: 1",
        "its 1 other version",
        str(path),
        "in chats and in backups remain",
    ):
        assert line in page
    assert Artifact.objects.count() == 2

    manager.post(url, {"versions": "on", "working_copy": "on"} if everything else {})

    assert (Artifact.objects.count(), path.exists()) == ((0, False) if everything else (1, True))
    assert {tombstone.erased_by for tombstone in Tombstone.objects.all()} == {"member"}
    assert "Erased file" in manager.read("/admin/delivery/delivery/").xpath("//tbody/tr/th/a/text()")
    assert (
        "member"
        in manager.read("/admin/artifacts/tombstone/").get_element_by_id("result_list").text_content()
    )
