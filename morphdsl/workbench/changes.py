"""Wording the difference between two words as an entry of a rule."""

from os.path import commonprefix


def ending_change(old: str, new: str) -> str:
    """The smallest rule that turns one word into the other."""
    if new.endswith(old) and not new.startswith(old):
        return f"~ -> {new.removesuffix(old)}~"
    shared = len(commonprefix([old, new]))  # noqa: RUF071 - These are words, not paths.
    return f"~{old[shared:]} -> ~{new[shared:]}" if shared else f"{old} -> {new}"
