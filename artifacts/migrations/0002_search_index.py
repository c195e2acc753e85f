"""The full-text index over SearchText, which Django's models cannot describe.

SQLite drops a table's triggers when it rebuilds the table: a migration that alters SearchText makes them again.
"""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

ADD = "INSERT INTO artifacts_fts (rowid, tokens) VALUES (new.artifact_id, new.tokens);"
REMOVE = (
    "INSERT INTO artifacts_fts (artifacts_fts, rowid, tokens) VALUES ('delete', old.artifact_id, old.tokens);"
)
BUILD = {
    "sqlite": [
        "CREATE VIRTUAL TABLE artifacts_fts USING fts5(tokens, content=artifacts_searchtext,"
        " content_rowid=artifact_id, tokenize=ascii, prefix=1, columnsize=0)",
        f"CREATE TRIGGER artifacts_fts_insert AFTER INSERT ON artifacts_searchtext BEGIN {ADD} END",
        f"CREATE TRIGGER artifacts_fts_delete AFTER DELETE ON artifacts_searchtext BEGIN {REMOVE} END",
        f"CREATE TRIGGER artifacts_fts_update AFTER UPDATE ON artifacts_searchtext BEGIN {REMOVE} {ADD} END",
    ],
    "postgresql": [
        "ALTER TABLE artifacts_searchtext ADD vocabulary tsvector"
        " GENERATED ALWAYS AS (array_to_tsvector(string_to_array(tokens, ' '))) STORED",
        "CREATE INDEX artifacts_vocabulary ON artifacts_searchtext USING gin (vocabulary)",
    ],
}
DROP = {
    "sqlite": [
        *(f"DROP TRIGGER artifacts_fts_{event}" for event in ("insert", "delete", "update")),
        "DROP TABLE artifacts_fts",
    ],
    "postgresql": ["ALTER TABLE artifacts_searchtext DROP vocabulary"],
}


def build(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    for statement in BUILD[editor.connection.vendor]:
        editor.execute(statement)


def drop(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    for statement in DROP[editor.connection.vendor]:
        editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [("artifacts", "0001_initial")]
    operations = [migrations.RunPython(build, drop)]
