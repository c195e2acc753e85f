"""What a document holds, whatever its format: blocks, addresses, the theme, Markdown."""
