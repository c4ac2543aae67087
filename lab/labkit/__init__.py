"""What both labs share: the truth about a bundle, running gdsdoctor on it, and keeping the score."""

from labkit.analysis import Finding, Report, analyze
from labkit.capture import write_capture
from labkit.host import CACHE, REPOSITORY, LabError, add_binary_option, apt_install, find_binary, run
from labkit.score import Case, Result, Scoreboard, load_cases, save_case
from labkit.truth import Outcome, Truth, judge

__all__ = [
    "CACHE",
    "REPOSITORY",
    "Case",
    "Finding",
    "LabError",
    "Outcome",
    "Report",
    "Result",
    "Scoreboard",
    "Truth",
    "add_binary_option",
    "analyze",
    "apt_install",
    "find_binary",
    "judge",
    "load_cases",
    "run",
    "save_case",
    "write_capture",
]
