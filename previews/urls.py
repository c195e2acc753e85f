from django.urls import path

from previews.views import PreviewView, ThumbnailView

urlpatterns = [
    path("api/files/preview", PreviewView.as_view(), name="file-preview"),
    path("api/files/thumbnail", ThumbnailView.as_view(), name="file-thumbnail"),
]
