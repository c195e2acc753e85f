"""One docx of many that were filled from the same template, each of which reads as it did alone."""
