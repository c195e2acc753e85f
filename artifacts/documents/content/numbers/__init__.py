"""Numbers and dates: read from what a person typed, and shown as a number format asks."""
