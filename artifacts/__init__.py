"""What is kept: agents, the fence, inspection, the archive, provenance, tasks and search."""
