"""The project: settings, routes, the `serve` supervisor and the console. It owns no rule."""

__version__ = "0.1.0"
