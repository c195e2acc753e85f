"""The skills over REST."""
