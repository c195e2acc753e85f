"""Names in Word's XML that several jobs share. They stand here so that none has to load another's code."""

from artifacts.documents.content.blocks import Role

# No two elements of a document may have the same, so a copy drops them.
UNIQUE_ATTRIBUTES = ("}paraId", "}textId", "}anchorId", "}editId")
ENDING_IN_PARAGRAPH = ("body", "tc", "hdr", "ftr", "footnote", "endnote", "txbxContent")
ROLE_STYLES = {Role.QUOTE: "Quote", Role.CODE: "Code"}
