"""`{{name}}` and `{% if … %}`: what `edit` fills in and `check` finds left over."""

import re

MAX_TAG = 500

# Braces within one are those of a format, as in "{:,.2f}".
PLACEHOLDER = re.compile(
    rf"\{{\{{\s*+(?P<name>[^{{}}\s](?:[^{{}}\n]|\{{[^{{}}\n]{{0,20}}\}}){{0,{MAX_TAG}}}?)\s*+\}}\}}"
)
STATEMENT = re.compile(rf"\{{[%％][-+]?\s*+(?P<statement>[^\W\d][^{{}}\n]{{0,{MAX_TAG}}}?)[-+]?[%％]\}}")
TAG = re.compile(f"{PLACEHOLDER.pattern}|{STATEMENT.pattern}")

_NAME = r"\s*[^\W\d][^{}｛｝\n]{0,80}?"
_KEYWORD = r"\s*(?:(?:tr|p) )?(?:if|elif|else|for|set|end ?(?:if|for))\b[^{}\n]{0,80}?"
_MISTYPED = (
    rf"[{{｛]{{2}}{_NAME}[}}｝]{{2}}|[{{｛][%％]{_KEYWORD}(?:[}}｝]|[%％]?$)|\{{{_KEYWORD}%\}}"
    rf"|\{{ \{{{_NAME}\}} ?\}}|\{{\{{{_NAME}\}} \}}"
)
_HALF_CLOSED = rf"|\{{\{{{_NAME}\}}|\{{\{{\s*[^\W\d][\w.]*|\{{{_NAME}\}}\}}"


def mistyped_tags(text: str) -> list[str]:
    """Such as `{{name}` and `｛｛name｝｝`. Braces that pair up, as in TeX or JSON, are no half tags."""
    if "{" not in text and "｛" not in text:
        return []
    rest = TAG.sub("\n", text)
    if "{" not in rest and "｛" not in rest:
        return []
    return re.findall(_MISTYPED + _HALF_CLOSED * (rest.count("{") != rest.count("}")), rest, re.MULTILINE)
