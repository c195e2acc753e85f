"""Reads the characters in a picture of a page. Nothing here is loaded until a page needs it."""
