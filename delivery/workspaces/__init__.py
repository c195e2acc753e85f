"""A chat's folder, and the fence of what may be sent to that chat."""
