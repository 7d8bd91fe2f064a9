/** A new one is made for each game. */
public class MyAI extends Agent {
    /** Returns TURN_LEFT, TURN_RIGHT, FORWARD, SHOOT, GRAB or CLIMB. */
    public Action getAction(boolean stench, boolean breeze, boolean glitter, boolean bump, boolean scream) {
        return Action.CLIMB;
    }
}
