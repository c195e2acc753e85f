from django.urls import path

from delivery.inbound.webhooks import WebhookView

urlpatterns = [path("webhooks/<slug:channel_id>", WebhookView.as_view(), name="webhook")]
