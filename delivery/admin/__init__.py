"""Admin pages for channels, chats and deliveries."""

from delivery.admin import channels  # noqa: F401
