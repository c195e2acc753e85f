"""One web service and two worker services, each a `duduclaw serve` of its own, over one database and one home."""

import re
from collections import Counter
from contextlib import ExitStack

from duduclaw.serving.presence import running_clusters
from tests.documents import write
from tests.platforms import Fault, TelegramServer
from tests.service import Service
from tests.waiting import until

REPLIES = 24


def test_two_worker_clusters_share_one_queue_and_each_job_takes_effect_once(home):
    with ExitStack() as stack:
        telegram = stack.enter_context(TelegramServer())
        web = stack.enter_context(Service(home, "--role", "web"))
        shared = {"DUDUCLAW_DATABASE_URL": web.env.get("DUDUCLAW_DATABASE_URL", "")}
        shared |= {"DUDUCLAW_SEND_WORKERS": 1, "DUDUCLAW_PREVIEW_WORKERS": 1, "DUDUCLAW_SEND_SECONDS": 300}
        workers = [Service(home, "--role", "delivery", "--role", "previews", **shared) for _ in range(2)]

        names = [f"報告 {number}.docx" for number in range(REPLIES)]
        for name in names:
            agent, directory = web.new_agent()
            write(directory / name)
            to = {"channel": web.new_channel(agent, telegram), "chat": telegram.chat, "send_text": False}
            web.http.post(
                "/api/replies", json={"agent": agent, "text": "報告完成了", **to}
            ).raise_for_status()
        assert telegram.files == []
        # django-q may hand a job out twice. Here every one is.
        web.manage("shell", "-c", "for job in list(OrmQ.objects.all()): job.pk = None; job.save()")

        # The first upload hangs, which holds one cluster's only worker while the other goes on.
        telegram.fail(Fault.STALL)
        for service in workers:
            stack.callback(service.__exit__)
            service.start(wait=False)
        until(lambda: len(running_clusters()) == 4, 240)
        telegram.wait_for(files=REPLIES - 4, timeout=240)
        telegram.release()
        until(lambda: web.query("SELECT count(*) FROM django_q_ormq") == [(0,)], 240)
        until(lambda: web.query("SELECT count(*) FROM previews_conversion") == [(0,)], 240)

        assert Counter(file.name for file in telegram.files) == Counter(names)
        assert web.query("SELECT status, attempts FROM delivery_delivery") == [("sent", 1)] * REPLIES
        assert web.query("SELECT count(*) FROM artifacts_artifact") == [(REPLIES,)]
        sent = [len(re.findall(r"delivery=\d+ sent", service.log.read_text())) for service in workers]
        assert (sum(sent), all(sent)) == (REPLIES, True)
        metrics = web.http.get("/metrics").text
        assert 'duduclaw_workers{role="delivery"} 2.0' in metrics
        assert f'duduclaw_conversion_seconds_count{{outcome="converted"}} {REPLIES}.0' in metrics
