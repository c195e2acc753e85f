"""Reads the characters in a picture of a page. Nothing here is loaded until a page needs it."""

import os

# Both are read once, as the library is loaded.
# Else onnxruntime stores an identifier in the home directory, and reports its use to Microsoft.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
# Else NumPy and OpenCV each reserve a buffer for every core, which counts against a job's memory.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
