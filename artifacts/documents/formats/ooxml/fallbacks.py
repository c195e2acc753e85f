"""Writes something twice: for PowerPoint, and for programs that would spoil that."""

COMPATIBILITY = 'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'


def for_powerpoint(choice: str, fallback: str) -> str:
    """`choice` may use the prefix `a2010`.

    PowerPoint goes by the namespace that a choice requires. LibreOffice goes by its usual prefix, `a14`, and so
    takes the fallback when it has another.
    """
    return (
        f'<mc:AlternateContent {COMPATIBILITY}><mc:Choice Requires="a2010"'
        f' xmlns:a2010="http://schemas.microsoft.com/office/drawing/2010/main">{choice}</mc:Choice>'
        f"<mc:Fallback>{fallback}</mc:Fallback></mc:AlternateContent>"
    )
