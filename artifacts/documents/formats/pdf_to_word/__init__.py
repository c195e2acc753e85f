"""A PDF, a scan or a photo as an editable Word document that looks like it."""
