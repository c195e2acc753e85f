"""The tables of a PDF, a scan or a photo as the sheets of a workbook."""
