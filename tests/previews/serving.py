"""An agent's files in a running service, reached as a client and an operator reach them."""

import re

import psutil

from tests.documents import write
from tests.previews.looking import named
from tests.waiting import until


class Shelf:
    def __init__(self, service):
        self.service = service
        self.agent, self.directory = service.new_agent()
        self.files = []

    def keep(self, name, data):
        """Has the agent deliver a file, and returns the query that names its archived copy."""
        path = write(self.directory / name, data)
        reply = self.service.http.post(
            "/api/replies", json={"agent": self.agent, "text": f"📎DELIVER:{path}"}
        )
        (delivery,) = reply.raise_for_status().json()["deliveries"]
        assert delivery["file"], delivery
        path.unlink()
        self.files.append({"agent": self.agent, "name": delivery["file"]["name"]})
        return self.files[-1]

    def get(self, file, route="preview", **query):
        return self.service.http.get(f"/api/files/{route}", params=file | query, timeout=600)

    def is_converted(self, file):
        return self.get(file, convert=False).status_code == 200

    def metric(self, name):
        """Summed over its labels."""
        metrics = self.service.http.get("/metrics").raise_for_status().text
        return sum(map(float, re.findall(rf"^{name}\S* (\S+)", metrics, re.MULTILINE)))

    def workers(self):
        """The processes that own a LibreOffice, once each has one."""
        expected = int(self.service.env.get("DUDUCLAW_PREVIEW_WORKERS", 2))

        def owners():
            offices = named("soffice.bin", self.service.descendants())
            # Above each stand its sandbox and its tether; then the worker, the cluster and the service.
            lines = ([process.pid for process in office.parents()] for office in offices)
            return len(offices) == expected and [
                line[line.index(self.service.process.pid) - 2] for line in lines
            ]

        return [psutil.Process(pid) for pid in until(owners)]
