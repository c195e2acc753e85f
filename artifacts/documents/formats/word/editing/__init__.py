"""The changes that `edit` makes to a docx."""
