from django.urls import include, path
from drf_spectacular.views import SpectacularJSONAPIView, SpectacularSwaggerView

from duduclaw.api import directory, health, replies, tokens

urlpatterns = [
    path("healthz", health.HealthView.as_view(), name="health"),
    path("api/token", tokens.TokenView.as_view(), name="token"),
    path("api/token/refresh", tokens.RefreshView.as_view(), name="token-refresh"),
    path("api/agents", directory.AgentsView.as_view(), name="agents"),
    path("api/channels", directory.ChannelsView.as_view(), name="channels"),
    path("api/chats", directory.ChatsView.as_view(), name="chats"),
    path("api/chats/<str:id>", directory.ChatView.as_view(), name="chat"),
    path("api/replies", replies.RepliesView.as_view(), name="replies"),
    path("api/replies/<str:id>", replies.ReplyView.as_view(), name="reply"),
    path("api/schema", SpectacularJSONAPIView.as_view(), name="schema"),
    path("api/docs", SpectacularSwaggerView.as_view(url_name="schema"), name="api-docs"),
    path("", include("duduclaw.api.files")),
]
