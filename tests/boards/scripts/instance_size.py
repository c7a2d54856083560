# Prints the heap bytes of one instance with two slots, with its share of its page, rounded up.
import board


class Point:
    __slots__ = ("x", "y")


def measure(count):
    points = [None] * count
    before = board.heap()[0]
    for index in range(count):
        point = points[index] = Point()
        point.x = point.y = index
    return -((before - board.heap()[0]) // count)


print(measure(1000))
