"""What a link opens: its one file, or a page that says why not."""

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from artifacts.http.files import file_response
from artifacts.system.refusal import Refusal
from delivery.models import Delivery
from delivery.outbound.links import link_id_in


@require_safe
def open_link(request: HttpRequest, token: str) -> HttpResponseBase:
    if (link_id := link_id_in(token)) is None:
        return _page(request, 404, _("This link is not valid"), _("Check that the whole address was copied."))
    ask = _("Ask in the chat for the file to be sent again.")
    delivery = Delivery.objects.select_related("artifact").filter(link_id=link_id, link_revoked=False).first()
    if delivery is None or delivery.artifact is None or delivery.link_expires_at is None:
        return _page(request, 410, _("This link was withdrawn"), ask)
    if delivery.link_expired:
        return _page(request, 410, _("This link has expired"), ask)
    try:
        file = delivery.artifact.open_unchanged()
    except Refusal:
        return _page(request, 410, _("This file is no longer available"), ask)
    response = file_response(request, file.stream, delivery.artifact.display_name)
    response["X-Robots-Tag"] = "noindex"
    return response


def _page(request: HttpRequest, status: int, title: str, advice: str) -> HttpResponseBase:
    return render(request, "notice.html", {"title": title, "advice": advice}, status=status)
