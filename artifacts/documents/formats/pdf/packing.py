"""Writes a PDF that is open in pikepdf."""

import io

import pikepdf


def packed(pdf: pikepdf.Pdf) -> bytes:
    """Written anew, with only what is still in use."""
    pdf.save(
        stream := io.BytesIO(),
        object_stream_mode=pikepdf.ObjectStreamMode.generate,
        fix_metadata_version=False,
    )
    return stream.getvalue()
