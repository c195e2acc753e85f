"""A folder for each format, which reads, writes and edits it."""
