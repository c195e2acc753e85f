from tests.command_line import _one_libreoffice, cli, refused, succeeds, without_libreoffice  # noqa: F401
