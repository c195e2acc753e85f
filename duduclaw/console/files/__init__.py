"""The Files page, and what staff do with a file from there."""
