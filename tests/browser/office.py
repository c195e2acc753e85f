"""An agent, its Telegram chats and its office manager on a running service, set up as their users would."""

from artifacts.documents.commands.output import marker
from tests.waiting import until

_STAFF = """
from django.contrib.auth.models import Group, User
from delivery.models import Chat, Channel
user = User.objects.create_user({name!r}, password={password!r}, is_staff=True)
user.groups.add(Group.objects.get(name="Office"))
user.agents.add({agent!r})
channel = Channel.objects.get(pk={channel!r})
for external_id, name in {chats!r}.items():
    Chat.objects.at(channel.agent, channel, external_id, name)
"""


class Office:
    def __init__(self, service, telegram, agent, manager, chat_names):
        self.service, self.telegram, self.agent, self.manager = service, telegram, agent, manager
        self.chats = dict(zip(chat_names, telegram.chats, strict=False))
        self.post("/api/agents", id=agent)
        self.directory = service.home / "agents" / agent
        self.channel = f"{agent}-telegram"
        service.new_channel(agent, telegram, id=self.channel)
        chats = {external_id: name for name, external_id in self.chats.items()}
        script = _STAFF.format(
            name=manager, password=service.password, agent=agent, channel=self.channel, chats=chats
        )
        service.manage("shell", "--command", script)

    def post(self, route, /, **body):
        answer = self.service.http.post(route, json=body)
        assert answer.is_success, answer.text
        return answer.json()

    def _to(self, chat):
        return {"channel": self.channel, "chat": self.chats[chat]} if chat else {}

    def make(self, name, source):
        return self.post("/api/documents", agent=self.agent, name=name, source=source)["path"]

    def deliver(self, path, chat=None, **fields):
        """The delivery. With no chat, on the web channel."""
        text = f"Here it is.\n{marker(path)}"
        return self.post("/api/replies", agent=self.agent, text=text, **self._to(chat), **fields)[
            "deliveries"
        ][0]

    def receive(self, name, content, chat, **fields):
        data = {"agent": self.agent, **self._to(chat), **fields}
        turn = self.service.http.post("/api/turns", data=data, files={"files": (name, content)}).json()
        self.post("/api/replies", agent=self.agent, turn=turn["id"], text="Thank you.")

    def wait_until_found(self, words):
        query = {"agent": self.agent, "q": words}
        until(lambda: self.service.http.get("/api/files", params=query).json()["files"], 120)
