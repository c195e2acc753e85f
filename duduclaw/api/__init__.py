"""The REST routes that draw on more than one app."""
