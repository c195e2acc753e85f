"""The pages for staff, composed from all three apps."""
