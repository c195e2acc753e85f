from django.urls import path

from artifacts.documents.commands.registry import COMMANDS
from delivery.skills.rest.job_list import JobsView
from delivery.skills.rest.views import CommandView, DocumentsView, TextView

urlpatterns = [
    path("api/documents", DocumentsView.as_view(), name="documents"),
    *(
        path(f"api/documents/{name}", CommandView.as_view(command_name=name), name=f"documents-{name}")
        for name in COMMANDS
    ),
    path("api/documents/jobs", JobsView.as_view(), name="document-jobs"),
    path("api/files/text", TextView.as_view(), name="file-text"),
]
