"""The product's settings in a throwaway home. DUDUCLAW_TEST_DATABASE_URL selects PostgreSQL."""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith("DUDUCLAW_") and "_TEST_" not in name]:
    del os.environ[name]
os.environ["DUDUCLAW_HOME"] = tempfile.mkdtemp(prefix="duduclaw-test-")
os.environ["DUDUCLAW_DATABASE_URL"] = os.environ.get("DUDUCLAW_TEST_DATABASE_URL", "")
atexit.register(shutil.rmtree, os.environ["DUDUCLAW_HOME"], ignore_errors=True)

from duduclaw.settings import *  # noqa: E402, F403
from duduclaw.settings import DATABASES, DUDUCLAW_HOME  # noqa: E402

DUDUCLAW_PUBLIC_URL = "https://files.example.com"
DUDUCLAW_PREWARM = False
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True
if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, so that threads lock it as they do in production.
    DATABASES["default"]["TEST"] = {"NAME": str(DUDUCLAW_HOME / "test.sqlite3")}
