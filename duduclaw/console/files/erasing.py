"""Erase: a page that lists all that will go, then the erasure. Nothing here may record the file's name."""

from dataclasses import dataclass

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from artifacts.erase import NotErased, erase, plan_for
from artifacts.models import Artifact
from delivery.models import Delivery, Status
from duduclaw.console.office_group import ERASE
from duduclaw.console.pages import page, require, visible_file
from previews.states import previews_of


@dataclass(frozen=True)
class InUse:
    links: int
    unsent: int


def erase_file(request: HttpRequest, pk: int) -> HttpResponse:
    require(request, ERASE)
    file = visible_file(request, pk)
    failure = ""
    if request.method == "POST":
        try:
            count = len(
                erase(
                    file,
                    request.user.get_username(),
                    versions="versions" in request.POST,
                    working_copy="working_copy" in request.POST,
                )
            )
        except NotErased as error:
            failure = str(error)
        else:
            done = ngettext("%(count)d file was erased.", "%(count)d files were erased.", count)
            messages.success(request, done % {"count": count})
            return redirect("admin:artifacts_artifact_changelist")
    plan = plan_for(file)
    return page(
        request,
        "files/erase",
        title=_("Erase a file"),
        file=file,
        state=previews_of([file])[file.pk].state,
        plan=plan,
        in_use=_in_use([file]),
        versions_in_use=_in_use(plan.versions),
        failure=failure,
    )


def _in_use(files: list[Artifact]) -> InUse:
    deliveries = Delivery.objects.filter(artifact__in=files)
    links = deliveries.filter(link_id__isnull=False, link_revoked=False, link_expires_at__gt=timezone.now())
    unsent = deliveries.filter(status__in=(Status.PENDING, Status.RETRYING, Status.HELD))
    return InUse(links.count(), unsent.count())
