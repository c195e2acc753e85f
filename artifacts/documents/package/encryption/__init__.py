"""Takes a password off a file and puts it back, so that no reader or editor has to know of passwords."""
