"""The zip of XML parts, and its limits."""
