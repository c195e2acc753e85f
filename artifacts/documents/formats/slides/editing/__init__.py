"""Revises a deck. An operation builds what is new at once; what is there already changes only when it is saved."""
