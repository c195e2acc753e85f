"""The commands, each defined once for the command line, MCP and REST."""
