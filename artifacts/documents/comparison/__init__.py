"""What differs between two documents, and the redline of two Word files."""
