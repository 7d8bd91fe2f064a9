"""The base class that a CS 171 agent extends."""

from abc import ABC, abstractmethod
from enum import Enum


class Agent(ABC):
    class Action(Enum):
        TURN_LEFT, TURN_RIGHT, FORWARD, SHOOT, GRAB, CLIMB = range(1, 7)

    @abstractmethod
    def getAction(
        self, stench: bool, breeze: bool, glitter: bool, bump: bool, scream: bool
    ) -> Action: ...
