"""Keeps the C library from holding on to memory that a count has freed."""

import ctypes
import platform

_MMAP_THRESHOLD, _ARENA_MAX = -3, -8  # from glibc's malloc.h
_LARGE_BYTES = 1 << 20


def share_freed_memory() -> None:
    """glibc keeps a heap for each thread, and in time puts even large arrays there."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_ARENA_MAX, 1)
        mallopt(_MMAP_THRESHOLD, _LARGE_BYTES)
