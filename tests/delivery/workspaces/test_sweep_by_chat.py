"""Whose a forgotten file is."""

import pytest

from artifacts.models import Artifact
from delivery.models import Delivery, Profile
from delivery.outbound.named_files import named_in
from tests.documents import pdf_bytes, write


def test_each_chat_gets_what_was_forgotten_in_its_workspace_even_the_same_bytes(alice, bob):
    for chat in (alice, bob):
        write(chat.directory / f"a/b/c/{chat.chat}.pdf")
        write(chat.directory / "terms.pdf")
    for chat in (bob, alice):
        assert chat.swept() == {f"{chat.chat}.pdf": "linked", "terms.pdf": "linked"}
        assert chat.swept() == {}


def test_no_sweep_looks_in_another_workspace(alice, reply, drain):
    write(alice.directory / "payslip.pdf")
    for to in ({}, {"chat": "bob"}):
        reply("We accept PDF orders such as payslip.pdf.", **to)
    drain()
    assert not Delivery.objects.exists()
    reply("The PDF is ready.", chat="alice")
    drain()
    assert Delivery.objects.get().reply.chat.external_id == "alice"


def test_while_there_is_one_chat_the_agents_directory_is_swept(alice, agent):
    write(agent.directory / "payslip.pdf")
    assert alice.swept() == {"payslip.pdf": "linked"}


def test_with_several_only_a_named_file_is_sent_from_there(alice, bob, agent):
    write(agent.directory / "quote.pdf")
    write(agent.directory / "payslip.pdf")
    assert bob.swept("I made quote.pdf for you.") == {"quote.pdf": "linked", "payslip.pdf": "held"}
    assert "payslip" not in bob.begin()["prompt"]
    assert bob.gets(Artifact.objects.get(display_name="payslip.pdf").path) == "other_chat"
    assert [path.name.partition("_")[2] for path in bob.directory.glob("attachments/*")] == ["quote.pdf"]


def test_no_sweep_sends_a_held_file(alice, bob, agent, reply, drain):
    payslip = write(agent.directory / "payslip.pdf")
    assert alice.swept() == {"payslip.pdf": "held"}
    assert bob.swept("We accept PDF orders.") == {}
    for to in ({}, {"chat": "bob"}):
        reply("We accept PDF orders.", **to)
    drain()
    assert alice.swept("Here is payslip.pdf.") == {"payslip.pdf": "held"}
    assert set(Delivery.objects.values_list("status", flat=True)) == {"held"}
    assert alice.gets(payslip) == payslip.read_bytes()


def test_the_agent_is_told_by_name_of_the_files_beyond_three(alice):
    for number in range(5):
        write(alice.directory / f"invoice {number}.pdf")
    held = [name for name, status in alice.swept().items() if status == "held"]
    prompt = alice.begin()["prompt"]
    assert [f"{alice.directory / name} was held back" in prompt for name in held] == [True, True]


def test_in_a_shared_workspace_overlapping_turns_hold_what_neither_names(chat, agent):
    Profile.objects.create(agent=agent, shared_workspace=True)
    alice = chat("alice")
    write(alice.directory / "first.pdf")
    assert alice.swept() == {"first.pdf": "linked"}
    alice.begin()
    bob = chat("bob")
    write(alice.directory / "a.pdf", pdf_bytes("a"))
    write(alice.directory / "b.pdf", pdf_bytes("b"))
    assert bob.swept("See b.pdf.") == {"b.pdf": "linked", "a.pdf": "held"}


@pytest.mark.parametrize(
    ("text", "paths", "named"),
    [
        ("I made Quote.PDF.", ["/d/quote.pdf", "/d/other.pdf"], ["/d/quote.pdf"]),
        ("請查收報告.docx。", ["/d/報告.docx"], ["/d/報告.docx"]),
        ("請查收年度報告.docx", ["/d/報告.docx", "/d/年度報告.docx"], ["/d/年度報告.docx"]),
        ("[here](/d/my%20quote.pdf)", ["/d/my quote.pdf"], ["/d/my quote.pdf"]),
        ("**q3\\_plan.pdf** and _a.pdf_", ["/d/q3_plan.pdf", "/d/a.pdf"], ["/d/q3_plan.pdf", "/d/a.pdf"]),
        ("See ./a.pdf", ["/d/a.pdf"], ["/d/a.pdf"]),
        ("data.pdf, my-a.pdf, a.pdf.bak, a.pdfx, /elsewhere/a.pdf", ["/d/a.pdf"], []),
        ("Your quote.pdf", ["/d/17/quote.pdf", "/d/18/quote.pdf"], []),
        ("In 18/quote.pdf", ["/d/17/quote.pdf", "/d/18/quote.pdf"], ["/d/18/quote.pdf"]),
        ("The quote, as a PDF", ["/d/quote.pdf"], []),
    ],
)
def test_what_a_reply_names(text, paths, named):
    assert named_in(text, paths) == set(named)
