"""Sums on colours of six hexadecimal digits. Contrast is as WCAG 2 defines it."""

from collections.abc import Iterable

# What the guidelines ask of text.
READABLE = 4.5


def luminance(channels: Iterable[float]) -> float:
    """Of red, green and blue, each from 0 to 1."""
    linear = (each / 12.92 if each <= 0.04045 else ((each + 0.055) / 1.055) ** 2.4 for each in channels)
    return float(sum(weight * each for weight, each in zip((0.2126, 0.7152, 0.0722), linear, strict=True)))


def contrast(one: str, other: str) -> float:
    dark, light = sorted(luminance(byte / 255 for byte in bytes.fromhex(each)) for each in (one, other))
    return (light + 0.05) / (dark + 0.05)


def mixed(colour: str, other: str, share: float) -> str:
    """With this share of the other in it."""
    pairs = zip(bytes.fromhex(colour), bytes.fromhex(other), strict=True)
    return bytes(round(own + (added - own) * share) for own, added in pairs).hex().upper()


def readable(colour: str, background: str) -> str:
    """The colour itself, or its nearest shade or tint that can be read on the background."""
    towards = max(("000000", "FFFFFF"), key=lambda each: contrast(each, background))
    steps = (mixed(colour, towards, step / 20) for step in range(20))
    return next((each for each in steps if contrast(each, background) >= READABLE), towards)
