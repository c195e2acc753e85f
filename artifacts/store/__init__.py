"""The archive and its journal: putting files in, checking them, and taking them out for good."""
