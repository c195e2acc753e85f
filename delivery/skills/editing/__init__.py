"""How `edit` changes each kind of document, leaving every part that it need not touch as it was."""
