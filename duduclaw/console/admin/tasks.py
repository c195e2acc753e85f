"""Tasks: the list, and a task's page with its Artifacts, Rounds and Changes tabs."""

from typing import Any

from django.contrib import admin
from django.contrib.admin.utils import unquote
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.urls import URLPattern
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from artifacts.models import Artifact, Task
from artifacts.tasks.files import Row, rows_of
from duduclaw.api.owners import owners_of
from duduclaw.console.admin.base import AgentFilter, ForStaff
from duduclaw.console.files.bundle import zip_response
from duduclaw.console.files.rows import fault_of
from duduclaw.console.pages import page
from duduclaw.console.templatetags.console import task_stage, when
from previews.states import previews_of

TABS = {"artifacts": _("Artifacts"), "rounds": _("Rounds"), "changes": _("Changes")}
CHANGES_PER_PAGE = 100
MAX_TITLE_CHARS = 80


@admin.register(Task)
class TaskAdmin(ForStaff):
    list_display = ["name", "id", "agent", "stage", "created"]
    list_filter = [AgentFilter]
    search_fields = ["id", "title"]
    ordering = ["-created_at", "-id"]
    sortable_by = ()

    def get_queryset(self, request: HttpRequest) -> QuerySet[Task]:
        return super().get_queryset(request).select_related("agent").prefetch_related("rounds")

    def get_urls(self) -> list[URLPattern]:
        return [
            *super().get_urls(),
            self.route("<str:object_id>/change/", self.task_page, "change"),
            self.route("<str:object_id>/zip/", self.as_zip, "zip"),
        ]

    @admin.display(description=_("task"))
    def name(self, task: Task) -> str:
        return Truncator(str(task)).chars(MAX_TITLE_CHARS)

    @admin.display(description=_("status"))
    def stage(self, task: Task) -> str:
        return task_stage(task)

    @admin.display(description=_("created"))
    def created(self, task: Task) -> str:
        return when(task.created_at)

    def task_page(self, request: HttpRequest, object_id: str) -> HttpResponse:
        task, rows = self._with_rows(request, object_id)
        tab = request.GET.get("tab", "")
        changes = Paginator(task.changes.order_by("-timestamp", "-pk"), CHANGES_PER_PAGE)
        files = [each.artifact for row in rows for each in (row, *row.earlier) if each.artifact]
        context: dict[str, Any] = {
            "tabs": TABS,
            "tab": tab if tab in TABS else "artifacts",
            "rows": rows,
            "owners": owners_of(request.user, (each.chat for row in rows for each in (row, *row.earlier))),
            "missing": {file.pk for file in files if fault_of(file)},
            "previews": previews_of(files),
            "archived": bool(files),
            "inferred_count": sum(row.inferred for row in rows),
            "changes": changes.get_page(request.GET.get("page")),
        }
        return page(request, "task", title=self.name(task), task=task, **context)

    def as_zip(self, request: HttpRequest, object_id: str) -> HttpResponseBase:
        """The newest version of each file."""
        task, rows = self._with_rows(request, object_id)
        files = [row.artifact for row in rows if row.artifact]
        absent = [row.name for row in rows if not row.artifact]
        inferred = {row.artifact.pk for row in rows if row.artifact and row.inferred}
        return zip_response(request, self.name(task), files, absent, inferred)

    def _with_rows(self, request: HttpRequest, object_id: str) -> tuple[Task, list[Row]]:
        task = self.found(request, unquote(object_id).replace("\0", "/"))  # No id holds either.
        return task, rows_of(task, Artifact.objects.visible_to(request.user))
