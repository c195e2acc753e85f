from django.urls import path

from delivery.skills.rest.views import DocumentsView, TextView

urlpatterns = [
    path("api/documents", DocumentsView.as_view(), name="documents"),
    path("api/files/text", TextView.as_view(), name="file-text"),
]
