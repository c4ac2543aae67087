"""The kernel lab: a real storage stack in a QEMU guest, with faults whose truth is known."""

from pathlib import Path

from labkit import CACHE

SOURCES = Path(__file__).resolve().parents[1]
WORK = CACHE / "kernel"
