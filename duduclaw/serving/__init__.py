"""What `duduclaw serve` starts, keeps alive and stops."""
