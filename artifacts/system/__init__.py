"""What the machine does for us: file types, the fence, locks, disk space and confined processes."""
