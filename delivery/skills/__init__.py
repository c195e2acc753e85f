"""The four document skills and `duduclaw-office`, the command they teach. Nothing here imports Django."""
