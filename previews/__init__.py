"""Looking inside a document: LibreOffice, the cache, page images and text."""
