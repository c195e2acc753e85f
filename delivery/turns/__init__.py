"""A message on its way to an agent: its files, its skills, its prompt, and its place in the chat's queue."""
