"""Scans, photos and pictures of text: which pages hold them, and OCR's findings as a page's glyphs and rules."""
