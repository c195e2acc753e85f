"""The Files page. It counts nothing and pages by a cursor, so it costs the same in an archive of any size."""

from dataclasses import dataclass
from urllib.parse import urlsplit

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from artifacts.http.errors import ApiError
from artifacts.http.paging import page_of
from artifacts.models import Artifact, Task
from artifacts.system.names import showable
from delivery.models import Chat
from duduclaw.console.chats import chats_matching
from duduclaw.console.files.filters import FileFilter
from duduclaw.console.files.rows import rows_for
from duduclaw.console.files.uploading import UploadForm
from duduclaw.console.pages import page
from duduclaw.console.templatetags.console import chat_name, platform_of

PAGE_SIZE = 50
MAX_CHOICES = 20


def files_page(request: HttpRequest) -> HttpResponse:
    filters = FileFilter(request)
    cursor = {"cursor": request.GET["cursor"]} if request.GET.get("cursor") else {}
    try:
        files, following = page_of(request, {"limit": PAGE_SIZE, **cursor}, "produced_at", *filters.sources())
    except ApiError:
        rest = request.GET.copy()
        del rest["cursor"]
        return redirect(f"{request.path}?{rest.urlencode()}")
    task = filters.cleaned_data.get("task_id")
    searching = filters.cleaned_data.get("q")
    return page(
        request,
        "files/list",
        title=_("Files"),
        filters=filters,
        rows=rows_for(request.user, files, task.pk if task else None),
        older=following and f"?{urlsplit(following).query}",
        indexing=searching and Artifact.objects.any_unread_for(request.user),
        upload=UploadForm(request),
    )


@dataclass(frozen=True)
class Choice:
    value: str | int
    label: str
    remark: str


def task_choices(request: HttpRequest) -> HttpResponse:
    tasks = Task.objects.visible_to(request.user).search(_typed(request)).order_by("-created_at", "-pk")
    return _offer(request, [Choice(task.pk, str(task), task.pk) for task in tasks[: MAX_CHOICES + 1]])


def chat_choices(request: HttpRequest) -> HttpResponse:
    chats = chats_matching(Chat.objects.visible_to(request.user), _typed(request))[: MAX_CHOICES + 1]
    return _offer(request, [Choice(c.pk, chat_name(c), f"{platform_of(c)} · {c.agent_id}") for c in chats])


def _typed(request: HttpRequest) -> str:
    return showable(request.GET.get("q", "").strip())


def _offer(request: HttpRequest, choices: list[Choice]) -> HttpResponse:
    context = {"choices": choices[:MAX_CHOICES], "more": len(choices) > MAX_CHOICES}
    return render(request, "console/files/choices.html", context)
