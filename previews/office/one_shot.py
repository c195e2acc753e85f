"""Converts with one `soffice --convert-to` for each file, where no Python can import `uno`."""

from pathlib import Path

from previews.office.installation import Installation
from previews.office.order import Order, not_converted, stopped
from previews.office.process import Allowance, ProcessTree
from previews.office.saved_workbook import fit_sheets
from previews.office.scratch import Scratch


def convert_once(installation: Installation, order: Order, allowance: Allowance) -> bytes:
    scratch = Scratch(recalculate=order.recalculates, tagged=order.is_tagged)

    def run(source: Path, conversion: str) -> None:
        command = [*scratch.soffice(installation), "--convert-to", conversion, "--outdir", str(scratch.job)]
        tree = ProcessTree([*command, str(source)], installation, scratch)
        try:
            if not tree.wait(allowance):
                raise stopped()
        finally:
            tree.kill()

    try:
        source = order.stage(scratch.job)
        if order.fits_sheets:
            # The command line cannot set page styles, so the workbook passes through a form that we can edit.
            run(source, "ods:calc8")
            saved, source = scratch.job / "document.ods", scratch.job / "in" / "document.ods"
            if saved.is_symlink() or not saved.is_file():
                raise not_converted()
            source.unlink(missing_ok=True)
            fit_sheets(saved, source, order.abridged)
        run(source, f"{order.extension}:{order.export_filter}")
        return order.collect(scratch.job)
    finally:
        scratch.remove()
