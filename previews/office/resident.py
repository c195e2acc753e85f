"""A LibreOffice that stays running between conversions, driven through `bridge.py`."""

import logging
from dataclasses import asdict
from typing import Any

from previews.office.installation import Installation
from previews.office.order import Order, not_converted, stopped
from previews.office.process import BRIDGE, Allowance, Ended, ProcessTree
from previews.office.scratch import Scratch
from previews.office.sheet_plan import Extent, plan, window

logger = logging.getLogger(__name__)


class Resident:
    def __init__(self, installation: Installation, *, warm: bool) -> None:
        self.installation = installation
        self.conversions = 0
        self._tags = False
        self._scratch = Scratch()
        bridge = [str(installation.python), "-I", "-B", str(BRIDGE), *(["--warm"] if warm else [])]
        self.tree = ProcessTree([*bridge, *self._scratch.soffice(installation)], installation, self._scratch)

    def answers(self, allowance: Allowance) -> bool:
        """Waits for it to start. False when it cannot, or has ended since."""
        try:
            return "error" not in self.tree.ask({"do": "ping"}, allowance) and self._scratch.job.is_dir()
        except Ended:
            return False

    def convert(self, order: Order, allowance: Allowance) -> bytes:
        def ask(do: str, **arguments: object) -> dict[str, Any]:
            try:
                answer = self.tree.ask({"do": do, **arguments}, allowance)
            except Ended as ended:
                raise stopped() from ended
            if "error" in answer:
                logger.info("LibreOffice failed to %s a document: %s", do, answer["error"])
                raise not_converted()
            return answer

        job = self._scratch.job
        self.conversions += 1
        try:
            loaded = ask("load", url=order.stage(job).as_uri(), recalculate=order.recalculates)
            if order.fits_sheets and loaded["is_workbook"]:
                extents = [
                    Extent(**extent) for extent in ask("measure", window=window(order.abridged))["extents"]
                ]
                pages = [asdict(page) for page in plan(extents, order.abridged)]
                ask("lay_out", pages=pages, preview=order.abridged is not None)
            if order.is_tagged != self._tags:
                ask("tag", is_on=order.is_tagged)
                self._tags = order.is_tagged
            name, _, options = order.export_filter.partition(":")
            ask("store", url=order.output(job).as_uri(), filter=name, options=options)
            return order.collect(job)
        finally:
            self._scratch.clear_job()

    def stop(self) -> None:
        self.tree.kill()
        self._scratch.remove()
