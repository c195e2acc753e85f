"""Messages that arrive from the chat platforms."""
