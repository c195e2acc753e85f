"""The commands, each defined once for the command line, MCP and REST. `registry` says how to add one."""
