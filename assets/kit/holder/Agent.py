import Action
from Percept import Percept


class Agent:
    """A new one is made for each board, and kept for every try at it."""

    def Initialize(self) -> None:
        """A try begins."""

    def Process(self, percept: Percept) -> int:
        """Returns GOFORWARD, TURNLEFT, TURNRIGHT, GRAB, SHOOT or CLIMB.

        The percept has stench, breeze, glitter, bump and scream.
        """
        return Action.CLIMB

    def GameOver(self, score: int) -> None:
        """A try has ended."""
