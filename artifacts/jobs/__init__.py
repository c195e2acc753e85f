"""One way to queue, claim and recover work."""
