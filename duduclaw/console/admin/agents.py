"""Agents and their API keys, for superusers. What an agent runs is set only from the command line."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from artifacts.models import Agent, ApiKey
from delivery.admin.channels import ForSuperusers
from delivery.models import Profile, profile_of
from duduclaw.console.pages import page
from duduclaw.console.templatetags.console import when


class AgentForm(forms.ModelForm[Agent]):
    def clean_id(self) -> str:
        agent_id: str = self.cleaned_data["id"]
        # On macOS, ids that differ only in case would share one directory.
        if Agent.objects.filter(pk__iexact=agent_id).exists():
            raise forms.ValidationError(_("This id is taken."))
        return agent_id


class ProfileInline(admin.StackedInline[Profile, Agent]):
    model = Profile
    fields = ["language"]
    can_delete = False


@admin.register(Agent)
class AgentAdmin(ForSuperusers):
    form = AgentForm
    list_display = ["id", "people", "runtime", "keys"]
    search_fields = ["id"]
    filter_horizontal = ["members"]
    inlines = [ProfileInline]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Agent]:
        return Agent.objects.real().prefetch_related("members")

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """Its directory would stay, and the next backfill would bring it back."""
        return False

    def get_readonly_fields(self, request: HttpRequest, obj: Agent | None = None) -> list[str]:
        return ["id", "folder", "runtime", "keys"] if obj else []

    def get_fields(self, request: HttpRequest, obj: Agent | None = None) -> list[Any]:
        return [*(self.get_readonly_fields(request, obj) or ["id"]), "members"]

    def save_model(self, request: HttpRequest, obj: Agent, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        obj.make_directory()

    @admin.display(description=_("members"))
    def people(self, agent: Agent) -> str:
        return ", ".join(sorted(member.get_username() for member in agent.members.all()))

    @admin.display(description=_("directory"))
    def folder(self, agent: Agent) -> str:
        return format_html("<code>{}</code>", agent.directory)

    @admin.display(description=_("answered by"))
    def runtime(self, agent: Agent) -> str:
        return profile_of(agent).runtime_label

    @admin.display(description=_("API keys"))
    def keys(self, agent: Agent) -> str:
        return format_html(
            '<a href="{}">{}</a> · <a href="{}">{}</a>',
            reverse("admin:artifacts_apikey_changelist", query={"agent__id__exact": agent.pk}),
            gettext("%(count)d in use") % {"count": agent.api_keys.filter(revoked_at=None).count()},
            reverse("admin:artifacts_apikey_add", query={"agent": agent.pk}),
            gettext("New key"),
        )


class KeyForm(forms.ModelForm[ApiKey]):
    agent = forms.ModelChoiceField(Agent.objects.real(), label=_("agent"))

    class Meta:
        model = ApiKey
        fields = ["agent", "label"]


@admin.register(ApiKey)
class ApiKeyAdmin(ForSuperusers):
    list_display = ["__str__", "agent", "hint", "created", "revoked"]
    list_display_links = None
    list_filter = [("agent", admin.RelatedOnlyFieldListFilter)]
    ordering = ["-pk"]
    actions = ["revoke"]

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    has_delete_permission = has_change_permission

    @admin.display(description=_("created"), ordering="created_at")
    def created(self, key: ApiKey) -> str:
        return when(key.created_at)

    @admin.display(description=_("revoked"), ordering="revoked_at")
    def revoked(self, key: ApiKey) -> str:
        return when(key.revoked_at)

    @admin.action(description=_("Revoke the selected keys"))
    def revoke(self, request: HttpRequest, keys: QuerySet[ApiKey]) -> None:
        count = keys.filter(revoked_at=None).update(revoked_at=timezone.now())
        done = ngettext("%(count)d key was revoked.", "%(count)d keys were revoked.", count)
        messages.success(request, done % {"count": count})

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        """The secret is in this one response. A message would put it in a cookie or the session."""
        if not self.has_add_permission(request):
            raise PermissionDenied
        form = KeyForm(request.POST or None, initial={"agent": request.GET.get("agent")})
        secret = None
        if form.is_valid():
            key, secret = ApiKey.objects.issue(**form.cleaned_data)
            self.log_addition(request, key, [{"added": {}}])
        return page(request, "api_key", title=_("New key"), form=form, secret=secret)
