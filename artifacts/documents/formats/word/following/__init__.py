"""What Word works out from a document's text, kept true through an edit: contents, numbers and references."""
