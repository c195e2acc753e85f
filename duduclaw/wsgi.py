"""The WSGI application that `serve` runs under gunicorn."""

import os

from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "duduclaw.settings")
application = get_wsgi_application()
