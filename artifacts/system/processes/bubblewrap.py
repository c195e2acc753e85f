"""The arguments by which bubblewrap gives a command a file system, and processes, of its own."""

from artifacts.system.processes.visible_files import View, is_within


def arguments(bwrap: str, view: View, directory: str, *, network: bool) -> list[str]:
    words = [bwrap, "--unshare-all", *(["--share-net"] if network else [])]
    words += ["--die-with-parent", "--cap-drop", "ALL"]
    words += ["--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"]
    # /tmp is the command's own. The folders that lead to a granted path in it must not look writable too.
    whole = {*view.read, *view.write}
    tops = {"/".join(path.split("/")[:3]) for path in (*whole, *view.links) if path.startswith("/tmp/")}
    frames = sorted(top for top in tops if top not in view.links and not is_within(top, whole))
    for frame in frames:
        words += ["--tmpfs", frame]
    for option, paths in (("--ro-bind-try", view.read), ("--bind-try", view.write)):
        for path in paths:
            words += [option, path, path]
    for link, target in view.links.items():
        if not is_within(link, {"/proc", "/dev"}):
            words += ["--symlink", target, link]
    for frame in (*frames, "/"):
        words += ["--remount-ro", frame]
    return [*words, "--chdir", directory, "--"]
