"""The older interface, for a student who handed in only the class."""

from importlib import import_module
from typing import Any

from Percept import Percept

agents: "list[Any]" = []


def PyAgent_Constructor() -> None:
    agents[:] = [import_module("Agent").Agent()]


def PyAgent_Initialize() -> None:
    agents[0].Initialize()


def PyAgent_Process(*cues: int) -> object:
    percept = Percept()
    percept.set_percept(*map(bool, cues))
    return agents[0].Process(percept)


def PyAgent_GameOver(score: int) -> None:
    agents[0].GameOver(score)


def PyAgent_Destructor() -> None:
    agents.clear()
