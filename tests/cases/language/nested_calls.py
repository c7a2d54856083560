# Calls keep their arguments, results and exceptions at every depth, however they are bound.


def plain(depth):
    return 0 if depth == 0 else plain(depth - 1) + 1


def bound(depth, step=1, *rest, total=0, **more):
    if depth == 0:
        return total, rest, more
    return bound(depth - 1, step, depth, total=total + step, last=depth)


def closure(limit):
    def inner(depth):
        return depth if depth == limit else inner(depth + 1)

    return inner(0)


class Chain:
    def __init__(self, depth):
        self.next = Chain(depth - 1) if depth else None

    def length(self):
        return 1 + (self.next.length() if self.next is not None else 0)


def unwinding(depth, seen):
    try:
        if depth == 0:
            raise KeyError(depth)
        unwinding(depth - 1, seen)
    except KeyError as error:
        if depth == 20:
            return error.args
        raise
    finally:
        seen.append(depth)


print(plain(60), bound(30, 2), closure(40), Chain(40).length())
seen = []
print(unwinding(25, seen), seen)


class Noisy:
    def __del__(self):
        print("del")


def drops(depth, item):
    if depth:
        return drops(depth - 1, None) if item else drops(depth - 1, Noisy() if depth == 1 else None)
    del item
    print("after")


for depth in range(1, 14, 3):
    drops(depth, None)

for sequence in ["ab", b"ab", "é!", "", (), [[1, 2], (3, 4), "xy"]]:
    print([item for item in sequence], sequence[-1:])
for first, second in [[1, 2], (3, 4), "xy"]:
    print(first, second)
