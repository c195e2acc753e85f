from artifacts.models import SHARED, Agent, Artifact
from artifacts.system.places import EVERY_CHAT
from delivery.models import Chat
from delivery.workspaces.workspace import workspace_for
from tests.archives import uploaded
from tests.documents import write

ORDERS, PRICES = b"item\n1\n", b"price\n2\n"


def workspace(chat):
    return workspace_for(chat.agent, chat.key).directory


def test_a_files_page_lists_just_the_copies_that_then_go(manager, agent, other_agent):
    ours, theirs = (Chat.objects.at(each, None, "c") for each in (agent, other_agent))
    file = uploaded(Agent(pk=SHARED), "terms.csv", ORDERS, chat=EVERY_CHAT)
    copies = [write(workspace(chat) / "<b>.csv", ORDERS) for chat in (ours, theirs)]
    other = write(workspace(ours) / "terms.csv", PRICES)
    url = f"/admin/artifacts/artifact/{file.pk}/erase/"
    page = manager.words(url)
    assert "Copies in workspaces: 2 c: <b>.csv This will stay" in page
    assert other_agent.pk not in page
    manager.post(url)
    assert [path.exists() for path in (*copies, other)] == [False, False, True]


def test_a_chat_is_erased_from_its_page_and_the_record_names_nobody(manager, agent, reply):
    prices = write(agent.directory / "prices.csv", PRICES)
    reply(f"Our prices\n📎DELIVER:{prices}", chat="886900111222")
    Chat.objects.update(name="<i>Wang</i>")
    chat = Chat.objects.get()
    uploaded(agent, "orders.csv", ORDERS, chat=chat.key)
    [url] = manager.read(f"/admin/delivery/chat/{chat.pk}/change/").xpath(
        "//a[contains(., 'Erase this')]/@href"
    )
    goes, stays = manager.words(url).split("This will stay")
    assert all(words in goes for words in ("<i>Wang</i>", "Replies to it: 1", "copies: 2", "orders.csv"))
    assert (str(prices) in stays, Chat.objects.count()) == (True, 1)

    record = manager.post(url, follow=True).text

    assert (Chat.objects.count(), Artifact.objects.count(), prices.exists()) == (0, 0, True)
    assert [words in record for words in ("The chat was erased.", ">member<")] == [True, True]
    assert [words in record for words in ("Wang", chat.external_id, chat.key)] == [False] * 3


def test_staff_without_the_permission_are_not_offered_it(reader, agent):
    chat = Chat.objects.at(agent, None, "c")
    assert "Erase this chat" not in reader.words(f"/admin/delivery/chat/{chat.pk}/change/")
