"""What is put over the pages of a PDF: watermarks, seals and page numbers."""
