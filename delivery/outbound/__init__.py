"""A reply on its way to a chat: markers, the sweep, the outbox, notes and links."""
