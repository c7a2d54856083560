# Every operation on a container meets every hook, which empties, shrinks or floods that container.
import gc

REFUSALS = (TypeError, ValueError, IndexError, KeyError, RuntimeError, BufferError)
victim, attack, armed, fired = None, None, None, 0


def strike(hook):
    global armed, fired
    if armed == hook:
        armed = None
        fired += 1
        attack(victim)
        gc.collect()


class Hook:
    def __eq__(self, other):
        strike("compare")
        return False

    def __lt__(self, other):
        strike("compare")
        return True

    def __hash__(self):
        strike("convert")
        return 1

    def __index__(self):
        strike("convert")
        return 2

    def __repr__(self):
        strike("convert")
        return "hook"

    def __iter__(self):
        strike("convert")
        return iter([1, 2])

    def __del__(self):
        strike("del")


def empty(items):
    if isinstance(items, dict):
        items.clear()
    else:
        del items[:]


def shrink(items):
    if isinstance(items, dict):
        for key in list(items)[1:]:
            del items[key]
    else:
        del items[1:]


def flood(items):
    if isinstance(items, dict):
        items.update([(n, n) for n in range(40)])
    else:
        items.extend(range(40))


def assign(items, key, value):
    items[key] = value


def delete(items, key):
    del items[key]


def repeat(items):
    items *= Hook()


def unpack(items):
    first, *middle, last = items


SEQUENCE = [
    lambda s: s[Hook()],
    lambda s: s[Hook() : 9],
    lambda s: s[:: Hook()],
    lambda s: s * Hook(),
    lambda s: Hook() in s,
    lambda s: s.extend(Hook()),
    lambda s: s.append(Hook()),
    lambda s: assign(s, Hook(), 1),
    lambda s: assign(s, 3, Hook()),
    lambda s: assign(s, slice(1, 4), Hook()),
    lambda s: assign(s, slice(None, None, 2), Hook()),
    lambda s: assign(s, slice(Hook(), None), s),
    lambda s: delete(s, Hook()),
    lambda s: delete(s, slice(None, None, Hook())),
    lambda s: [Hook() and item for item in reversed(s)],
    repeat,
    unpack,
]
LIST = [
    lambda s: s.index(Hook(), Hook()),
    lambda s: s.count(Hook()),
    lambda s: s.remove(Hook()),
    lambda s: s.insert(Hook(), 1),
    lambda s: s.pop(Hook()),
    lambda s: s.sort(),
    lambda s: s.sort(key=repr),
    lambda s: s.clear(),
    lambda s: s < [Hook(), Hook(), Hook()],
    lambda s: s == [Hook(), Hook(), Hook(), Hook()],
    lambda s: "".join(s),
    lambda s: Hook.__eq__(*s[:2]),
    bytes,
    bytearray,
    repr,
    max,
    sorted,
]
DICT = [
    lambda d: d[Hook()],
    lambda d: d.get(Hook()),
    lambda d: d.pop(Hook()),
    lambda d: d.setdefault(Hook(), Hook()),
    lambda d: d.update({Hook(): 1, Hook(): 2}),
    lambda d: {Hook(): 1}.update(d),
    lambda d: d | {Hook(): 1},
    lambda d: d == dict(zip(d, [Hook(), Hook(), Hook(), Hook()])),
    lambda d: d.keys() == {Hook(): 1}.keys(),
    lambda d: (Hook(), 1) in d.items(),
    lambda d: [hash(key) for key in d],
    lambda d: assign(d, Hook(), 1),
    lambda d: assign(d, next(iter(d)), 1),
    lambda d: delete(d, next(iter(d))),
    lambda d: d.clear(),
    repr,
]

for make, operations in [
    (lambda: [Hook() for _ in range(4)], SEQUENCE + LIST),
    (lambda: bytearray(b"abcd"), SEQUENCE),
    (lambda: dict([(Hook(), Hook()) for _ in range(4)]), DICT),
]:
    for operation in operations:
        for attack in empty, shrink, flood:
            for hook in "compare", "convert", "del":
                victim = make()
                armed = hook
                try:
                    operation(victim)
                except REFUSALS:
                    pass
                armed = None
                assert len([repr(item) for item in victim]) == len(victim)

assert fired > 250, fired
