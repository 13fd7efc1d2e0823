"""The two shapes of Continual World's rewards: touch an object and move it, or lift it and carry it.

A reward is made for one episode, from its first positions. It works on plain floats, which is several times as quick as
NumPy on three numbers.
"""

from collections.abc import Sequence
from math import dist, exp

Point = Sequence[float]
X, Z, XY, XYZ = slice(0, 1), slice(2, 3), slice(0, 2), slice(0, 3)


def progress(span: float, distance: float, peak: float = 1000) -> float:
    """What moving the object pays: 1000 for each metre of `span` that is covered, and two narrow peaks at the goal."""
    square = distance * distance
    return 1000 * (span - distance) + peak * (exp(-square / 0.01) + exp(-square / 0.001))


def grasping(fingers: Point, target: Point, grip: float, hover: float | None) -> float:
    """Reach for the target, and close the fingers at it. With `hover`, stay at that height until right above it."""
    if hover is not None and (aside := dist(fingers[XY], target[XY])) >= 0.05:
        return -aside - 2 * abs(fingers[2] - hover)
    reach = dist(fingers, target)
    return -reach + (grip / 50 if reach < 0.05 and grip > 0 else 0)


class Touch:
    """Progress along `axes` is paid while the fingers are at the object. Success is within `radius` of the goal."""

    def __init__(
        self,
        start: Point,
        goal: Point,
        axes: slice,
        radius: float,
        span: float | None = None,
        hover: float | None = None,
        least: float = 0,
    ) -> None:
        self.goal, self.axes, self.radius, self.hover, self.least = goal[axes], axes, radius, hover, least
        self.span = span or dist(start[axes], self.goal)

    def __call__(self, fingers: Point, objects: Sequence[Point], grip: float) -> tuple[float, bool]:
        """The reward, and whether the task is solved now."""
        place = objects[0]
        reach, distance = dist(fingers, place), dist(place[self.axes], self.goal)
        reward = -reach if self.hover is None else grasping(fingers, place, grip, self.hover)
        if reach < 0.05:
            reward += max(progress(self.span, distance), self.least)
        return reward, distance <= self.radius


class Lift:
    """Height is paid up to `lift` above `rest`, and carrying while the object is that high. As it is: shelf-place."""

    rest, lift = 0.019995876, 0.04
    hover: float | None = 0.194918

    def __init__(self, start: Point, goal: Point) -> None:
        self.goal, self.height = goal, self.rest + self.lift
        self.span = self.carrying_span(start[0], start[1]) + self.height

    def __call__(self, fingers: Point, objects: Sequence[Point], grip: float) -> tuple[float, bool]:
        place = objects[0]
        reach, reward = dist(fingers, place), grasping(fingers, place, grip, self.hover)
        carried, success = self.carrying(objects, reach)
        if self.is_up(objects, reach):
            reward += 100 * self.height + (max(carried, 0) if reach < 0.1 else 0)
        elif reach < 0.1 and place[2] > self.rest + 0.005:
            reward += 100 * min(self.height, place[2])
        return reward, success

    def is_up(self, objects: Sequence[Point], reach: float) -> bool:
        return objects[0][2] >= self.height - 0.01

    def carrying_span(self, x: float, y: float) -> float:
        return dist((x, y, self.height), self.goal)

    def carrying(self, objects: Sequence[Point], reach: float) -> tuple[float, bool]:
        distance = dist(objects[0], self.goal)
        return progress(self.span, distance), distance <= 0.08


class Hammer(Lift):
    """Bring the hammer's head to the nail's, and drive that towards the goal."""

    rest, lift, hover = 0.019999407, 0.09, None
    lifted = False

    def is_up(self, objects: Sequence[Point], reach: float) -> bool:
        """Once lifted, the hammer counts as up unless it lies on the table, away from the fingers and the nail."""
        hammer, head, nail = objects
        self.lifted = self.lifted or super().is_up(objects, reach)
        return self.lifted and not (hammer[2] < self.rest + 0.005 and reach > 0.02 and dist(head, nail) > 0.02)

    def carrying_span(self, x: float, y: float) -> float:
        return dist((x, y, self.height), (0.24, 0.65, 0.11)) + 0.09

    def carrying(self, objects: Sequence[Point], reach: float) -> tuple[float, bool]:
        _, head, nail = objects
        left = abs(nail[1] - self.goal[1])
        return progress(self.span, dist(head, nail) + left), left <= 0.05


class StickPull(Lift):
    """Bring the stick to the jug's handle, and then the handle to the goal."""

    rest, hover = 0.019992341, None
    jug = 0.2, 0.69

    def carrying_span(self, x: float, y: float) -> float:
        return dist((*self.jug, self.height), (x, y, 0.02))

    def carrying(self, objects: Sequence[Point], reach: float) -> tuple[float, bool]:
        stick, handle = objects
        gap, left = dist(stick, handle), dist(handle[XY], self.goal[XY])
        pulled = progress(dist(self.jug, self.goal[XY]), left, peak=2000) if gap < 0.05 else 0
        return progress(self.span, gap) + pulled, left <= 0.08 and reach <= 0.05
