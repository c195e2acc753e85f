"""Tags that the console's templates share."""
