"""simplejwt's pair of routes, with our errors."""

from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework_simplejwt import views
from rest_framework_simplejwt.authentication import JWTAuthentication
from rest_framework_simplejwt.serializers import TokenObtainPairSerializer, TokenRefreshSerializer

from artifacts.http.errors import responses


class RefreshSerializer(TokenRefreshSerializer):
    def validate(self, attrs: dict[str, Any]) -> dict[str, str]:
        # simplejwt's own look-up breaks on a deleted user, and overlooks a changed password.
        JWTAuthentication().get_user(self.token_class(attrs["refresh"]))
        return super().validate(attrs)


@extend_schema_view(
    post=extend_schema(
        operation_id="token_create",
        description="An access token for an hour, and a refresh token for a week.",
        responses=responses({200: TokenObtainPairSerializer}, 429),
    )
)
class TokenView(views.TokenObtainPairView):
    pass


@extend_schema_view(
    post=extend_schema(
        operation_id="token_refresh",
        description="A new access token.",
        request=TokenRefreshSerializer,
        responses=responses({200: TokenRefreshSerializer}),
    )
)
class RefreshView(views.TokenRefreshView):
    serializer_class = RefreshSerializer
