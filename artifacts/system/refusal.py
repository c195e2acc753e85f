"""Why a file was not let in. Each cause has a stable code and one sentence that can be translated."""

from enum import StrEnum


def gettext_noop(sentence: str) -> str:
    """Marks a sentence for the catalogue without importing Django; whoever shows it translates it."""
    return sentence


class Cause(StrEnum):
    NOT_ABSOLUTE = "not_absolute"
    INVALID_PATH = "invalid_path"
    OUTSIDE_FENCE = "outside_fence"
    OTHER_CHAT = "other_chat"
    PRIVATE = "private"
    NOT_FOUND = "not_found"
    NOT_A_FILE = "not_a_file"
    HARD_LINK = "hard_link"
    TOO_LARGE = "too_large"
    CANNOT_READ = "cannot_read"
    EMPTY = "empty"
    WRONG_CONTENT = "wrong_content"
    CHANGED = "changed"
    CANNOT_ARCHIVE = "cannot_archive"
    DOWNLOAD_FAILED = "download_failed"


SENTENCES: dict[str, str] = {
    Cause.NOT_ABSOLUTE: gettext_noop("The path is not absolute."),
    Cause.INVALID_PATH: gettext_noop("This is not a valid path."),
    Cause.OUTSIDE_FENCE: gettext_noop("The path is outside the agent's directory."),
    Cause.OTHER_CHAT: gettext_noop("It belongs to another chat, or cannot be shown to belong to this one."),
    Cause.PRIVATE: gettext_noop("Hidden files and the agent's sessions, logs and memory are never sent."),
    Cause.NOT_FOUND: gettext_noop("There is no such file."),
    Cause.NOT_A_FILE: gettext_noop("It is not a regular file."),
    Cause.HARD_LINK: gettext_noop("It is a hard link, so where it comes from cannot be told."),
    Cause.TOO_LARGE: gettext_noop("It is larger than the limit of %(detail)s."),
    Cause.CANNOT_READ: gettext_noop("It could not be read (%(detail)s)."),
    Cause.EMPTY: gettext_noop("The file is empty."),
    Cause.WRONG_CONTENT: gettext_noop("It is damaged, or not a real %(detail)s file."),
    Cause.CHANGED: gettext_noop("The file was changed on disk in the meantime."),
    Cause.CANNOT_ARCHIVE: gettext_noop("It could not be archived (%(detail)s)."),
    Cause.DOWNLOAD_FAILED: gettext_noop("It could not be downloaded (%(detail)s)."),
}


class Refusal(Exception):
    def __init__(self, cause: Cause, detail: str = "") -> None:
        super().__init__(cause, detail)
        self.cause = cause
        self.detail = detail

    def __str__(self) -> str:
        return SENTENCES[self.cause] % {"detail": self.detail}
