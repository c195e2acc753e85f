"""A turn: what an agent is told about one message, and running the agent."""
