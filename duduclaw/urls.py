from django.contrib import admin
from django.urls import include, path
from django.views.generic import RedirectView

urlpatterns = [
    path("", RedirectView.as_view(pattern_name="admin:index")),
    path("", include("artifacts.urls")),
    path("", include("previews.urls")),
    path("", include("delivery.documents.urls")),
    path("", include("delivery.inbound.urls")),
    path("", include("delivery.turns.urls")),
    path("", include("duduclaw.api.files")),
    path("", include("duduclaw.console.urls")),
    path("admin/", admin.site.urls),
]
