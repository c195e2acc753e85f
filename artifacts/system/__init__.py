"""What the operating system does for us, in plain Python: confined processes and their temporary folders."""
