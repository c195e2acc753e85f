"""Users and groups, for superusers. One form makes an office manager: a password, a group and some agents."""

from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth import admin as auth
from django.contrib.auth.models import Group, User
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _

from artifacts.models import Agent
from delivery.admin.channels import ForSuperusers

admin.site.unregister([User, Group])


@admin.register(Group)
class GroupAdmin(ForSuperusers, auth.GroupAdmin):
    pass


@admin.register(User)
class UserAdmin(ForSuperusers, auth.UserAdmin[User]):
    list_display = ["username", "member_of", "is_staff", "is_superuser", "is_active"]
    filter_horizontal = ["user_permissions"]
    add_fieldsets = [
        (None, {"fields": ["username", "password1", "password2"]}),
        (_("Access"), {"fields": ["is_staff", "agents", "groups"]}),
    ]
    fieldsets = [
        (None, {"fields": ["username", "password", "first_name", "last_name", "email"]}),
        (_("Access"), {"fields": ["is_active", "is_staff", "agents", "groups", "is_superuser"]}),
        (_("Single permissions"), {"fields": ["user_permissions"], "classes": ["collapse"]}),
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return super().get_queryset(request).prefetch_related("agents")

    def get_form(
        self, request: HttpRequest, obj: User | None = None, change: bool = False, **kwargs: Any
    ) -> Any:
        # Membership is the agent's field, so a form for users has to be given it.
        agents = forms.ModelMultipleChoiceField(
            Agent.objects.real(),
            label=capfirst(_("agents")),
            help_text=_("The user sees the files, tasks and chats of these agents only."),
            initial=obj.agents.all() if obj else None,
            required=False,
            widget=forms.CheckboxSelectMultiple,
        )
        kwargs["form"] = type("UserForm", (self.form if obj else self.add_form,), {"agents": agents})
        return super().get_form(request, obj, change=change, **kwargs)

    def formfield_for_manytomany(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name == "groups":
            kwargs["widget"] = forms.CheckboxSelectMultiple
            kwargs["help_text"] = _(
                "The Office group may upload, send and erase files, and rename and erase chats."
            )
        return super().formfield_for_manytomany(db_field, request, **kwargs)

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        form.instance.agents.set(form.cleaned_data["agents"])

    @admin.display(description=_("agents"))
    def member_of(self, user: User) -> str:
        return ", ".join(agent.pk for agent in user.agents.all())
