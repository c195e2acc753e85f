import pytest
from django.contrib.auth.models import Group, User
from lxml import html

from artifacts.models import SHARED, Agent, ApiKey
from delivery.models import Channel, Chat, Profile
from duduclaw.api.office_group import create_office_group

AGENTS = "/admin/artifacts/agent/"
KEYS = "/admin/artifacts/apikey/"


def submit(client, url, **values):
    """Sends the page's own form, with `values` typed in."""
    [form] = html.fromstring(client.get(url).text).xpath("//main//form")
    return client.post(url, dict(form.form_values()) | values)


def test_the_office_group_sees_no_configuration(manager, admin_client):
    work = manager.read("/admin/artifacts/artifact/").xpath("//header//a/@href")
    everything = html.fromstring(admin_client.get("/admin/artifacts/artifact/").text).xpath(
        "//header//a/@href"
    )

    configuration = set(everything) - set(work)
    assert {AGENTS, KEYS, "/admin/status/", "/admin/delivery/channel/", "/admin/auth/user/"} <= configuration
    for url in configuration:
        assert (manager.get(url).status_code, admin_client.get(url).status_code) == (403, 200)


def test_the_office_group_is_ready_and_then_left_to_the_operator(db):
    create_office_group()
    permissions = Group.objects.get(name="Office").permissions
    assert {each.codename for each in permissions.all()} == {
        "upload_artifact",
        "send_artifact",
        "erase_artifact",
        "change_chat",
    }

    permissions.remove(permissions.get(codename="erase_artifact"))
    create_office_group()

    assert permissions.count() == 3


def test_one_form_makes_an_office_manager(admin_client, agent):
    create_office_group()
    password = "a long enough password"
    access = {"is_staff": "on", "agents": "sales", "groups": Group.objects.get(name="Office").pk}

    submit(
        admin_client,
        "/admin/auth/user/add/",
        username="mei",
        password1=password,
        password2=password,
        **access,
    )
    user = User.objects.get(username="mei")
    assert submit(admin_client, f"/admin/auth/user/{user.pk}/change/", first_name="Mei").status_code == 302

    assert list(user.agents.all()) == [agent]
    assert user.check_password(password)
    assert user.has_perm("artifacts.erase_artifact")


def test_a_new_agent_gets_its_directory(admin_client, home):
    submit(admin_client, f"{AGENTS}add/", id="support", **{"profile-0-language": "ja"})

    assert (home / "agents" / "support").is_dir()
    assert Profile.objects.get(agent="support").language == "ja"


@pytest.mark.parametrize("agent_id", [SHARED, "SALES", "../x", ""])
def test_an_id_that_cannot_be_a_directory_of_its_own_is_refused(admin_client, agent, agent_id):
    assert "errorlist" in submit(admin_client, f"{AGENTS}add/", id=agent_id).text
    assert list(Agent.objects.real()) == [agent]


def test_what_an_agent_runs_is_neither_shown_nor_set(admin_client, agent):
    Profile.objects.create(agent=agent, command=["run", "--token=hush"], secret="hush")
    url = f"{AGENTS}sales/change/"

    assert "hush" not in admin_client.get(url).text + admin_client.get(AGENTS).text
    submit(admin_client, url, **{"profile-0-language": "ja", "profile-0-command": '["other"]'})

    assert Profile.objects.values_list("language", "command").get() == ("ja", ["run", "--token=hush"])


def test_a_key_is_shown_once_and_works_until_it_is_revoked(admin_client, client, agent):
    answer = submit(admin_client, f"{KEYS}add/?agent=sales", label="CRM")
    [secret] = html.fromstring(answer.text).xpath("//input[@readonly]/@value")
    headers = {"Authorization": f"Bearer {secret}"}

    assert "no-store" in answer["Cache-Control"]
    assert secret not in admin_client.get(KEYS, {"agent__id__exact": "sales"}).text
    assert client.get("/api/files", headers=headers).status_code == 200

    admin_client.post(KEYS, {"action": "revoke", "_selected_action": ApiKey.objects.get().pk})

    assert client.get("/api/files", headers=headers).status_code == 401


def test_the_queue_cannot_be_edited_from_a_browser(admin_client):
    assert admin_client.get("/admin/django_q/schedule/add/").status_code == 404


def test_deleting_a_channel_that_has_chats_is_refused_with_the_real_reason(admin_client, telegram, agent):
    channels, channel = "/admin/delivery/channel/", Channel.objects.get()

    def confirmations():
        several = admin_client.post(channels, {"action": "delete_selected", "_selected_action": channel.pk})
        return [admin_client.get(f"{channels}{channel.pk}/delete/").text, several.text]

    assert all("Are you sure you want to delete" in page for page in confirmations())
    Chat.objects.at(agent, channel, telegram.chat)
    assert all("To retire one" in page and "permission" not in page for page in confirmations())
