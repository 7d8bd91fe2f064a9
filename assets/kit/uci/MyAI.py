from Agent import Agent


class MyAI(Agent):
    """A new one is made for each game."""

    def getAction(
        self, stench: bool, breeze: bool, glitter: bool, bump: bool, scream: bool
    ) -> Agent.Action:
        """Returns TURN_LEFT, TURN_RIGHT, FORWARD, SHOOT, GRAB or CLIMB."""
        return Agent.Action.CLIMB
