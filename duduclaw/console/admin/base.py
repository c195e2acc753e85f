"""What every list of daily work shares: any member of staff reads their own agents' rows, and changes none."""

from collections.abc import Callable
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import URLPattern, path
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _

from artifacts.models import Agent
from artifacts.system.names import showable
from duduclaw.console.pages import with_menu_if_not_found


class AgentFilter(admin.SimpleListFilter):
    """Django's own filter would list every agent there is."""

    title = _("agent")
    parameter_name = "agent"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        agents = Agent.objects.visible_to(request.user).real()
        return [(agent.pk, agent.pk) for agent in agents] if len(agents) > 1 else []

    def queryset(self, request: HttpRequest, queryset: Any) -> Any:
        asked = self.value()
        return queryset.filter(**{queryset.owner: showable(asked)}) if asked else queryset


class ForStaff(admin.ModelAdmin[Any]):
    list_per_page = 50
    show_facets = admin.ShowFacets.NEVER
    empty_value_display = ""

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        rows: QuerySet[Any] = self.model.objects.visible_to(request.user)
        return rows.order_by(*self.get_ordering(request))

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_staff

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    has_change_permission = has_delete_permission = has_add_permission

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return super().changelist_view(request, {"title": capfirst(self.opts.verbose_name_plural)})

    def found(self, request: HttpRequest, pk: str | int) -> Any:
        """What is not yours is 404, where the admin would redirect."""
        return get_object_or_404(self.get_queryset(request), pk=pk)

    def route(self, pattern: str, view: Callable[..., HttpResponseBase], name: str) -> URLPattern:
        name = f"{self.opts.app_label}_{self.opts.model_name}_{name}"
        return path(pattern, self.admin_site.admin_view(with_menu_if_not_found(view)), name=name)

    def get_urls(self) -> list[URLPattern]:
        return [self.route("", self.changelist_view, "changelist")]
