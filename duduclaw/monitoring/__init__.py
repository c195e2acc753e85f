"""How the service is doing: a page for superusers, and metrics for Prometheus."""
