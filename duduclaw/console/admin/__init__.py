"""Hangs the console's pages on Django's admin."""

from django.contrib import admin
from django_q import admin as queue

from duduclaw.console.admin import agents, chats, deliveries, files, people, tasks  # noqa: F401

admin.site.site_header = admin.site.site_title = "DuDuClaw Office"
admin.site.enable_nav_sidebar = False
# A schedule's form would run any Python function that it names. The status page shows the queue.
admin.site.unregister([queue.Schedule, queue.Success, queue.Failure, queue.OrmQ])
