"""Admin pages for channels, chats and deliveries."""
