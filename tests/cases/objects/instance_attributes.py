# An instance's attributes keep their order and their values however they are assigned, removed and viewed.
import gc


class Point:
    def __init__(self, x, y):
        self.x = x
        self.y = y

    def size(self):
        return "method"


def read(point):
    return [point.x, point.y, getattr(point, "z", None), point.size()]


points = [Point(n, -n) for n in range(9)]
for point in points:
    read(point)
points[0].z = "early"
points[1].w = "w"
points[1].z = "late"
del points[2].x
points[2].x = "again"
points[3].size = lambda: "own"
points[4].__dict__["x"] = "through the view"
view = points[5].__dict__
points[5].y = "seen"
points[6].__dict__ = {"y": 1, "x": 2}
points += [Point(9, 9), Point(10, 10)]
points[9].w = "passes z"
points[10].size = lambda: "own too"
for point in points:
    print(read(point), [name for name in vars(point)])
print(view)

gone = Point(1, 2)
del gone.y
for turn in range(2):
    try:
        print(gone.y)
    except AttributeError:
        print("no y")
    try:
        del gone.y
    except AttributeError:
        print("nothing to delete")


class Other:
    def __init__(self):
        self.y = "y"
        self.x = "x"

    def size(self):
        return "other"


moved = [Other(), Point(3, 4)]
moved[0].__class__, moved[1].__class__ = Point, Other
print([read(point) for point in moved], [list(vars(point)) for point in moved])


class Wide:
    pass


for turn in range(3):
    wide = Wide()
    for n in range(40):
        setattr(wide, f"a{n}", n)
    print(sum([getattr(wide, f"a{n}") for n in range(40)]), list(vars(wide))[-2:])

late = Point(5, 6)
Point.x = property(lambda self: "property")
print(read(late))
del Point.x
print(read(late))


class Noisy:
    def __init__(self, name):
        self.name = name

    def __del__(self):
        print("del", self.name)


holder = Point(Noisy("x"), Noisy("y"))
holder.x = None
holder = None
ring = Point(Noisy("ring"), None)
ring.y = ring
ring = None
gc.collect()
print("end")
