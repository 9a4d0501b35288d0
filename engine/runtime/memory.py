"""Gives freed memory back to the system."""

import sys


def release_memory() -> None:
    """The GNU C library keeps what is freed in the middle of its heap, often hundreds of MB."""
    if sys.platform == "linux":
        import ctypes

        if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
            trim(ctypes.c_size_t(0))
