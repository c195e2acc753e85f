"""The outbox as staff see it: what became of each file and each text, with resend and revoke."""

from collections.abc import Iterable
from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern
from django.utils.text import Truncator
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from delivery import links, outbox
from delivery.forgetting import ERASED
from delivery.models import Delivery, Message, Status
from duduclaw.console.admin.base import AgentFilter, ForStaff
from duduclaw.console.office_group import SEND
from duduclaw.console.pages import page, require
from duduclaw.console.templatetags.console import chat_name, status_badge, when

MAX_TEXT_CHARS = 120
_UNSETTLED = (Status.PENDING, Status.SENDING, Status.RETRYING)


class OutgoingAdmin(ForStaff):
    change_list_template = "console/outbox.html"
    list_filter = ["status", AgentFilter]
    ordering = ["-pk"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).select_related("reply__chat__channel").defer("reply__text")

    @admin.display(description=_("status"))
    def state(self, row: Delivery | Message) -> str:
        return status_badge(row)

    @admin.display(description=_("chat"))
    def recipient(self, row: Delivery | Message) -> str:
        return chat_name(row.reply.chat)

    @admin.display(description=_("agent"))
    def owner(self, row: Delivery | Message) -> str:
        return row.reply.agent_id

    @admin.display(description=_("reason"))
    def why(self, row: Delivery | Message) -> str:
        return row.reason

    @admin.display(description=_("time"), ordering="updated_at")
    def time(self, row: Delivery | Message) -> str:
        return when(row.updated_at)


@admin.register(Message)
class MessageAdmin(OutgoingAdmin):
    list_display = ["beginning", "state", "recipient", "owner", "attempts", "why", "time"]
    list_display_links = None
    search_fields = ["reply__chat__name"]

    @admin.display(description=_("text"))
    def beginning(self, message: Message) -> str:
        return Truncator(message.text).chars(MAX_TEXT_CHARS)


@admin.register(Delivery)
class DeliveryAdmin(OutgoingAdmin):
    list_display = ["file", "state", "recipient", "owner", "attempts", "why", "link", "time"]
    search_fields = ["artifact__display_name", "path", "reply__chat__name"]
    actions = ["resend", "revoke"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Delivery]:
        return super().get_queryset(request).select_related("artifact")

    def get_urls(self) -> list[URLPattern]:
        return [*super().get_urls(), self.route("<int:pk>/change/", self.delivery_page, "change")]

    def has_send_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm(SEND)

    @admin.display(description=_("file"))
    def file(self, delivery: Delivery) -> str:
        # An erased file leaves a mark in place of its path, and no cause if it had been sent.
        return gettext("Erased file") if delivery.path == ERASED else delivery.name

    @admin.display(description=_("link"))
    def link(self, delivery: Delivery) -> str:
        if delivery.link_id is None:
            return ""
        if delivery.link_revoked:
            return gettext("Revoked")
        return gettext("Expired") if delivery.link_expired else gettext("Active")

    @admin.action(description=_("Send again"), permissions=["send"])
    def resend(self, request: HttpRequest, deliveries: Iterable[Delivery]) -> None:
        outcomes = [outbox.resend(delivery, request.user.get_username()) for delivery in deliveries]
        if count := outcomes.count(True):
            done = ngettext(
                "%(count)d file was queued for sending.", "%(count)d files were queued for sending.", count
            )
            messages.success(request, done % {"count": count})
        if count := outcomes.count(False):
            left = ngettext(
                "%(count)d file was left out: it has no archived copy, or is on its way already.",
                "%(count)d files were left out: they have no archived copy, or are on their way already.",
                count,
            )
            messages.warning(request, left % {"count": count})

    @admin.action(description=_("Revoke the link"), permissions=["send"])
    def revoke(self, request: HttpRequest, deliveries: QuerySet[Delivery]) -> None:
        if count := deliveries.filter(link_id__isnull=False, link_revoked=False).update(link_revoked=True):
            done = ngettext("%(count)d link was revoked.", "%(count)d links were revoked.", count)
            messages.success(request, done % {"count": count})
        else:
            messages.warning(request, gettext("There was no link to revoke."))

    def delivery_page(self, request: HttpRequest, pk: int) -> HttpResponse:
        delivery = self.found(request, pk)
        if request.method == "POST":
            require(request, SEND)
            if action := {"resend": self.resend, "revoke": self.revoke}.get(request.POST.get("action", "")):
                action(request, self.get_queryset(request).filter(pk=pk))
            return redirect(request.path)
        return page(
            request,
            "delivery",
            title=self.file(delivery),
            delivery=delivery,
            link_state=self.link(delivery),
            link=None if delivery.link_expired else links.url_of(delivery),
            unsettled=delivery.status in _UNSETTLED,
            texts=delivery.reply.messages.all(),
        )
