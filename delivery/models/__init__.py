from delivery.models.chats import WEB, Channel, Chat
from delivery.models.events import Event, Listener, Stranger
from delivery.models.outgoing import Delivery, Message, Outgoing, Status, Trigger, Trouble
from delivery.models.profiles import Profile, language_of
from delivery.models.replies import Reply, Sweep
from delivery.models.turns import Turn

__all__ = [
    "WEB",
    "Channel",
    "Chat",
    "Delivery",
    "Event",
    "Listener",
    "Message",
    "Outgoing",
    "Profile",
    "Reply",
    "Status",
    "Stranger",
    "Sweep",
    "Trigger",
    "Trouble",
    "Turn",
    "language_of",
]
