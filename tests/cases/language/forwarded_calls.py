# Calls that pass *args and **kwargs on.
def attempt(function, *args, **kwargs):
    try:
        print(function(*args, **kwargs))
    except TypeError:
        print("TypeError")


def target(a, b=2, *rest, c=3, **others):
    others["seen"] = 1
    return a, b, rest, c, others


class Box:
    def method(self, *args, **kwargs):
        return args, kwargs


def front(args, kwargs):
    return target([0], *args, **kwargs), kwargs


def method(args, kwargs):
    return Box().method(*args, **kwargs), Box().method(1, *args), max(0, 0, *args)


for args in ((), (1, 2), [1], tuple(range(30)), 5):
    for kwargs in ({}, {"c": 7, "d": 8}, {"a": 1}, {1: 2}, None):
        attempt(front, args, kwargs)
    attempt(method, args, {"k": 1})


def chains(a, b, log):
    def at(value):
        log.append(value)
        return value

    return 0 < a <= b, 0 < at(a) < b < at(9), a < 5 < at(b) != 7, a < b < (b := 0), log


for a, b in ((1, 2), (0, 2), (1, 7), (3, 3), (1, 6)):
    print(chains(a, b, []))
