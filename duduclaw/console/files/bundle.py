"""Several files as one zip, under their real names, written as it is sent so that none is held in memory."""

import io
import zipfile
from collections.abc import Collection, Iterable, Iterator

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import redirect
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from artifacts.http.files import disposition
from artifacts.models import Artifact
from artifacts.system.refusal import Refusal
from duduclaw.console.files.zip_names import names_in_zip, portable, unused
from duduclaw.console.pages import in_words

_CHUNK = 256 * 1024
_ZIP_YEARS = range(1980, 2108)


@require_POST
def selected_as_zip(request: HttpRequest) -> HttpResponseBase:
    field = forms.ModelMultipleChoiceField(Artifact.objects.visible_to(request.user).newest_first())
    try:
        files = field.clean(request.POST.getlist("file"))
    except (forms.ValidationError, OverflowError):
        messages.warning(request, _("Select files that are still in the list, then download them."))
        return redirect("admin:artifacts_artifact_changelist")
    return zip_response(request, f"{_('Files')} {timezone.localdate()}", list(files))


def zip_response(
    request: HttpRequest,
    name: str,
    files: list[Artifact],
    absent: Iterable[str] = (),
    inferred: Collection[int] = (),
) -> StreamingHttpResponse:
    """`absent` names files that belong here and were never archived. A note lists all that is left out."""
    left_out = [f"{file}: {_('No copy was archived.')}" for file in absent]
    named = dict(zip(names_in_zip(request.user, files, inferred), files, strict=True))
    chunks = _zipped(named, left_out, translation.get_language())
    response = StreamingHttpResponse(filter(None, chunks), content_type="application/zip")
    response["Content-Disposition"] = disposition(f"{portable(name)}.zip")
    return response


class _Pipe(io.BytesIO):
    """Having no position, it makes `zipfile` write straight through, never going back."""

    def tell(self) -> int:
        raise OSError

    def drain(self) -> bytes:
        written = self.getvalue()
        self.seek(0)
        self.truncate()
        return written


def _zipped(files: dict[str, Artifact], left_out: list[str], language: str) -> Iterator[bytes]:
    pipe = _Pipe()
    with zipfile.ZipFile(pipe, "w", zipfile.ZIP_DEFLATED) as bundle:
        for name, file in files.items():
            try:
                source = file.open()
            except Refusal as refusal:
                with translation.override(language):
                    left_out.append(f"{name}: {in_words(refusal)}")
                continue
            with source, bundle.open(_entry(file, name), "w", force_zip64=file.size > 2**30) as target:
                while chunk := source.stream.read(_CHUNK):
                    target.write(chunk)
                    yield pipe.drain()
        if left_out:
            with translation.override(language):
                note = unused(_("Not included") + ".txt", {name.casefold() for name in files})
                bundle.writestr(note, "\r\n".join([*left_out, ""]))
    yield pipe.drain()


def _entry(file: Artifact, name: str) -> zipfile.ZipInfo:
    entry = zipfile.ZipInfo(name)
    made = timezone.localtime(file.produced_at)
    if made.year in _ZIP_YEARS:
        entry.date_time = made.timetuple()[:6]
    entry.compress_type = zipfile.ZIP_DEFLATED
    entry.external_attr = 0o644 << 16
    return entry
