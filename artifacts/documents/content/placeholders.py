"""`{{name}}` and `{% if … %}`: what `edit` fills in and `check` finds left over."""

import re

MAX_TAG = 500

# Braces within one are those of a format, as in "{:,.2f}".
PLACEHOLDER = re.compile(
    rf"\{{\{{\s*+(?P<name>[^{{}}\s](?:[^{{}}\n]|\{{[^{{}}\n]{{0,20}}\}}){{0,{MAX_TAG}}}?)\s*+\}}\}}"
)
STATEMENT = re.compile(rf"\{{[%％][-+]?\s*+(?P<statement>[^\W\d][^{{}}\n]{{0,{MAX_TAG}}}?)[-+]?[%％]\}}")
TAG = re.compile(f"{PLACEHOLDER.pattern}|{STATEMENT.pattern}")
