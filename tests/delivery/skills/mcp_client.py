"""The real server process, through the SDK's own client."""

import sys
from contextlib import contextmanager

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters


class Session:
    def __init__(self, portal, client):
        self._portal, self._client = portal, client

    def tools(self):
        return {tool.name: tool for tool in self._portal.call(self._client.list_tools).tools}

    def result(self, tool, **arguments):
        return self._portal.call(self._client.call_tool, tool, arguments)

    def progress(self, tool, **arguments):
        """The notifications of a call."""
        told = []

        async def note(*progress):
            told.append(progress)

        self._portal.call(lambda: self._client.call_tool(tool, arguments, progress_callback=note))
        return told

    def answer(self, tool, **arguments):
        result = self.result(tool, **arguments)
        assert not result.is_error, result
        return result.content[0].text

    def error(self, tool, **arguments):
        result = self.result(tool, **arguments)
        assert result.is_error, result
        return result.content[0].text


@contextmanager
def serving(*arguments):
    words = ["-m", "delivery.skills", "mcp", *map(str, arguments)]
    server = StdioServerParameters(command=sys.executable, args=words)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server)) as client:
        yield Session(portal, client)
