"""Between agent and chat: markers, the sweep, the outbox, channels, turns and skills."""
