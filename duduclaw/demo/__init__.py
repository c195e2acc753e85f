"""A sample agent that writes a few documents with the skills and delivers them as any agent would.

Between them the files show each way into the archive: declared, swept and uploaded, in a task and near one.
"""

import io
from collections.abc import Callable
from pathlib import Path

from artifacts.documents.commands.create import create
from artifacts.documents.commands.output import marker
from artifacts.documents.errors import EXPECTED, one_line
from artifacts.documents.files import local_files
from artifacts.models import Agent, Origin, Task
from artifacts.store.archive import Provenance, archive_upload
from artifacts.tasks import rounds
from delivery.models import WEB, Chat
from delivery.outbound import outbox
from delivery.outbound.replies import Draft, submit
from delivery.workspaces.workspace import workspace_for
from previews.office import Office

AGENT = "demo"
_REPORT = "第三季營運報告.docx"
_DECK = "Product roadmap.pptx"
_AGREEMENT = "Service agreement summary.pdf"
_QUOTATION = "見積書.xlsx"
_FIGURES = "門市營收.csv"
_FIGURES_TEXT = (
    "門市代號,門市,七月,八月,九月\n00110,台北,412,438,501\n00240,台中,305,322,367\n00315,高雄,288,214,296\n"
)


def run(report: Callable[[str], None]) -> None:
    """Each run is one more round of the task, and one more version of each file."""
    agent, _ = Agent.objects.get_or_create(pk=AGENT)
    chat = Chat.objects.at(agent, None, AGENT, "Sample chat")
    workspace = workspace_for(agent, chat.key)
    workspace.make()
    title = "Prepare the third-quarter review"
    task, _ = Task.objects.get_or_create(pk="demo-review", agent=agent, defaults={"title": title})

    def deliver(name: str, text: str, *, declared: bool = True, round: int | None = None) -> None:
        source = Path(__file__).with_name(f"{name}.md").read_bytes()
        path = workspace.directory / name
        try:
            with Office() as office:
                create(source, path, local_files(workspace.directory), office)
        except EXPECTED as error:
            report(f"{name}: not made. {one_line(error)}")
            return
        text = f"{text}\n{marker(path)}" if declared else text
        reply = submit(Draft(agent, text, chat, task=task if round else None, round=round))
        # The sweep is a job, and no worker need be running.
        outbox.send_if_due(reply.pk)
        report(f"{name}: {'declared by its marker' if declared else 'left without a marker, for the sweep'}")
        for delivery in reply.deliveries.exclude(cause=""):
            report(f"  {delivery.status}: {delivery.reason}")

    deliver(_AGREEMENT, "Here is the summary of the agreement.")
    number = rounds.claim(task).number
    provenance = Provenance(agent, Origin.UPLOADED, task, number, WEB, chat=chat.key)
    archive_upload(io.BytesIO(_FIGURES_TEXT.encode()), _FIGURES, provenance)
    report(f"{_FIGURES}: uploaded for the task")
    deliver(_DECK, "The roadmap is attached.")
    deliver(_REPORT, "報告完成了。", round=number)
    rounds.review(task)
    deliver(_QUOTATION, "見積書のファイルを作成しました。", declared=False)
