"""Hangs the console's pages on Django's admin."""

from django.contrib import admin

from duduclaw.console.admin import agents, chats, deliveries, files, people, tasks  # noqa: F401

admin.site.site_header = admin.site.site_title = "DuDuClaw Office"
admin.site.enable_nav_sidebar = False
