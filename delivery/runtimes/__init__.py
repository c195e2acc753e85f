"""What answers a turn: a CLI that we know, any other command, or a service at a URL. Plain Python."""
