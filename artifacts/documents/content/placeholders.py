"""`{{name}}`: what `edit` fills in and `check` finds left over."""

import re

PLACEHOLDER = re.compile(r"\{\{\s*(?P<name>[^{}\s][^{}\n]{0,99}?)\s*\}\}")
