"""The console's routes outside the admin's own. Its pages hang on the classes in `admin`."""

from django.urls import path
from django.views.generic import RedirectView
from django.views.i18n import set_language

urlpatterns = [
    path("admin/", RedirectView.as_view(pattern_name="admin:artifacts_artifact_changelist")),
    path("admin/language/", set_language, name="set_language"),
]
