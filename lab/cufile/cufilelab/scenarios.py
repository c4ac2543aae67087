"""Reads scenarios.toml."""

import tomllib
from dataclasses import dataclass
from typing import Any

from cufilelab.faults import faults_of
from cufilelab.install import SOURCES
from cufilelab.state import Job, Run, State
from cufilelab.views import View
from labkit import LabError

KEYS = {"state", "job", "cause", "before", "views", "also_as_user"}
AS_USER = [View.COLLECT_USER, View.PROVE_USER]


@dataclass(frozen=True)
class Scenario:
    """Runs that follow one another on one machine, and the views through which to look at them."""

    name: str
    history: tuple[Run, ...]
    views: tuple[View, ...]


def load() -> dict[str, Scenario]:
    """Every scenario, by name."""
    scenarios = {}
    for name, table in tomllib.loads((SOURCES / "scenarios.toml").read_text()).items():
        try:
            scenarios[name] = parse(name, table)
        except ValueError as error:
            raise LabError(f"scenarios.toml, [{name}]: {error}") from error
    return scenarios


def parse_run(table: dict[str, Any]) -> Run:
    """A run, from the words for its state and its job."""
    if unknown := table.keys() - KEYS:
        raise ValueError(f"unknown key {unknown.pop()}")
    return Run(frozenset(map(State, table.get("state", []))), frozenset(map(Job, table.get("job", []))))


def parse(name: str, table: dict[str, Any]) -> Scenario:
    """A scenario. Its cause must be what the model gives, because the model is what the bytes check."""
    history = tuple(map(parse_run, [*table.get("before", []), table]))
    modelled = {fault.cause for fault in faults_of(history[-1])}
    if modelled != ({table["cause"]} if "cause" in table else set()):
        raise ValueError(f"by faults.py, its cause is {' and '.join(sorted(modelled)) or 'none'}")
    views = map(View, table.get("views", [view for view in View if view not in AS_USER]))
    return Scenario(name, history, (*views, *(AS_USER if table.get("also_as_user") else [])))
