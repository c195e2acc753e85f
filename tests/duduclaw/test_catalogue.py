import re

import pytest
from django.utils import translation

from tests import catalogue

PLACEHOLDER = re.compile(r"%\(\w+\)[sd]|\{\w+\}")


@pytest.fixture(scope="module")
def merged(tmp_path_factory):
    return catalogue.merged(tmp_path_factory.mktemp("catalogue"))


@pytest.mark.parametrize("locale", catalogue.LOCALES)
class TestEachLanguage:
    def test_every_string_in_the_source_is_translated(self, merged, locale):
        assert len(catalogue.messages_in(merged[locale])) > 300
        assert catalogue.untranslated(merged[locale]) == [], "Run `.venv/bin/python -m tests.catalogue`."

    def test_a_translation_keeps_the_placeholders(self, locale):
        for message in catalogue.messages_in(catalogue.path_of(locale)):
            source, translated = catalogue.forms(message.id)[-1], catalogue.forms(message.string)[0]
            assert set(PLACEHOLDER.findall(translated)) == set(PLACEHOLDER.findall(source)), source

    def test_the_compiled_catalogue_is_the_current_one(self, locale):
        with translation.override(translation.to_language(locale)):
            for message in catalogue.messages_in(catalogue.path_of(locale)):
                if not message.pluralizable and not message.context:
                    assert translation.gettext(message.id) == message.string
