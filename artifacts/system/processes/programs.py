"""What every confined command may read: the system's programs, and this installation."""

import functools
import glob
import os
import site
import sys
import sysconfig
from pathlib import Path

# The folder that holds our packages: site-packages, or a checkout, where anything may lie beside them.
PACKAGES_FOLDER = Path(__file__).resolve().parents[3]
_PACKAGES = ("artifacts", "delivery", "duduclaw", "previews")
_PROGRAMS = (
    *("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store"),
    *("/var/cache/fontconfig", "/var/lib/libreoffice", "/var/spool/libreoffice", "/var/lib/ghostscript"),
    # Thread pools are sized from this.
    "/sys/devices/system/cpu",
)
# Named one by one: the rest of /etc holds the service's own variables and, for root, every secret there is.
_SETTINGS = (
    "alternatives ld.so.cache ld-musl-*.path localtime timezone locale.alias os-release debian_version "
    "passwd group nsswitch.conf mime.types magic terminfo fonts libreoffice papersize python3* "
    "java-*-openjdk ImageMagick-* ghostscript"
)
_NETWORK_SETTINGS = (
    "resolv.conf hosts host.conf gai.conf services protocols ssl/certs ssl/cert.pem ssl/openssl.cnf "
    "ca-certificates pki/ca-trust pki/tls/cert.pem pki/tls/certs/ca-bundle*.crt pki/tls/openssl.cnf "
    "crypto-policies"
)
# Within the programs, but the administrator's own settings and data.
_NOT_PROGRAMS = ("/usr/local/etc", "/usr/local/var", "/usr/local/pgsql/data", "/usr/home")

secrets: set[Path] = set()
"""What no command may see, wherever it lies. The service adds its home and its database as it starts."""


@functools.cache
def system(*, network: bool) -> tuple[Path, ...]:
    patterns = f"{_SETTINGS} {_NETWORK_SETTINGS if network else ''}".split()
    settings = (found for pattern in patterns for found in glob.glob(f"/etc/{pattern}"))
    return tuple(map(Path, (*_PROGRAMS, *settings)))


@functools.cache
def not_programs() -> tuple[Path, ...]:
    """A checkout is among them, wherever it lies: only its packages are part of the installation."""
    checkout = [PACKAGES_FOLDER] if (PACKAGES_FOLDER / "manage.py").exists() else []
    return (*checkout, *(Path(folder) for folder in _NOT_PROGRAMS if glob.glob(f"{folder}/*")))


def user_fonts() -> list[Path]:
    return [Path.home() / ".local/share/fonts", Path.home() / ".fonts"]


@functools.cache
def installation() -> tuple[Path, ...]:
    """Our Python, what is installed in it, and our own packages."""
    paths = [Path(sys.executable), *(PACKAGES_FOLDER / package for package in _PACKAGES)]
    paths += (part for prefix in {sys.prefix, sys.base_prefix} for part in parts_of(Path(prefix)))
    paths += map(Path, [sysconfig.get_path("scripts"), *site.getsitepackages()])
    if site.ENABLE_USER_SITE:
        paths += [Path(site.getusersitepackages()), Path(site.getuserbase(), "bin")]
    return tuple(paths)


def parts_of(prefix: Path) -> list[Path]:
    """The programs and libraries under a prefix, which may be a project's folder or somebody's home."""
    names = ("bin", "lib", "lib64", "libexec", "pyvenv.cfg", "ssl/cert.pem", "ssl/cacert.pem")
    return [prefix / name for name in names if os.path.lexists(prefix / name)]
