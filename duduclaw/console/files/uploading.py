"""Staff put files in an archive. One that is refused is named with its reason, and the rest go on."""

from typing import BinaryIO, cast

from django import forms
from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from artifacts.models import SHARED, Agent, Origin
from artifacts.store.archive import Provenance, archive_upload
from artifacts.system.fence import MAX_FILE_MIB
from artifacts.system.names import real_name
from artifacts.system.places import EVERY_CHAT
from artifacts.system.refusal import Refusal
from delivery.models import WEB
from duduclaw.api.office_group import UPLOAD
from duduclaw.console.pages import page, require


class AgentField(forms.ModelChoiceField[Agent]):
    def label_from_instance(self, obj: Agent) -> str:
        return gettext("Shared with all staff and agents") if obj.is_shared else obj.pk


class UploadForm(forms.Form):
    max_mib = MAX_FILE_MIB

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request.POST if request.method == "POST" else None, auto_id="upload-%s")
        agents = Agent.objects.visible_to(request.user)
        # The shared archive comes last, so that nobody shares a file by leaving the form as it is.
        in_order = agents.alias(shared=Q(pk=SHARED)).order_by("shared", "pk")
        self.fields["agent"] = AgentField(in_order, label=_("Keep with"), empty_label=None)
        self.initial["agent"] = request.GET.get("agent")
        self.uploads = request.FILES.getlist("files")

    def clean(self) -> None:
        if not self.uploads:
            raise forms.ValidationError(_("Choose at least one file."))


def upload(request: HttpRequest) -> HttpResponse:
    require(request, UPLOAD)
    form = UploadForm(request)
    refused: list[tuple[str, Refusal]] = []
    if form.is_valid():
        by = request.user.get_username()
        provenance = Provenance(
            form.cleaned_data["agent"], Origin.UPLOADED, channel=WEB, sender=by, chat=EVERY_CHAT
        )
        for file in form.uploads:
            try:
                archive_upload(cast(BinaryIO, file.file), file.name or "", provenance)
            except Refusal as refusal:
                refused.append((real_name(file.name or ""), refusal))
        if kept := len(form.uploads) - len(refused):
            done = ngettext("%(count)d file was uploaded.", "%(count)d files were uploaded.", kept)
            messages.success(request, done % {"count": kept})
        if not refused:
            return redirect("admin:artifacts_artifact_changelist")
    return page(request, "files/upload", title=_("Upload files"), upload=form, refused=refused)
