"""Our Wumpus World robot. Set it on the home square facing north, and connect the phone.

When it writes "?", send the square's percept as one byte. When it writes "shoot", rule on the arrow.
"""

from cave_map import HOME, CaveMap, Square
from chassis import Chassis
from phone import Phone

GOLD = 8

phone = Phone("Wumpus")
chassis = Chassis()
cave = CaveMap()


def follow(route: list[Square]) -> None:
    for square in route:
        chassis.drive_to(square)
        print(f"cx:{square[0]} cy:{square[1]}")


def sense() -> int:
    phone.ask("?")
    while phone.answer is None:
        chassis.hold()
    cave.note(chassis.square, phone.answer)
    return phone.answer


while not sense() & GOLD:
    route = cave.route_to_nearest(chassis.square, cave.is_worth_a_visit)
    if not route and cave.has_arrow:
        route = cave.route_to_nearest(chassis.square, cave.is_worth_a_shot)
        if route:
            follow(route[:-1])
            chassis.face(route[-1])
            phone.tell("shoot")
            cave.note_shot(route[-1])
            route = route[-1:]
    if not route:
        print("Nothing else is safe.")
        break
    follow(route)

print("Going home.")
follow(cave.route_to_nearest(chassis.square, lambda square: square == HOME))
chassis.stop()
