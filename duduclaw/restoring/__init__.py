"""What `duduclaw restore` does: puts a backup in the place of the home and its database, or changes nothing."""
