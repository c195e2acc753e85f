"""What reviewers left in a docx: tracked changes and comments."""
