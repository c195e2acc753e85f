"""Erasing, as far as it needs to know of chats: copies in workspaces, names in texts, and whole chats."""
