class Percept:
    stench = breeze = glitter = bump = scream = False

    def set_percept(
        self, stench: bool, breeze: bool, glitter: bool, bump: bool, scream: bool
    ) -> None:
        vars(self).update(
            stench=stench, breeze=breeze, glitter=glitter, bump=bump, scream=scream
        )

    def __str__(self) -> str:
        cues = ["Stench", "Breeze", "Glitter", "Bump", "Scream"]
        return (
            "[" + ",".join(f"{cue}={getattr(self, cue.lower())}" for cue in cues) + "]"
        )
