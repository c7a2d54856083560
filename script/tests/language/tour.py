"""Uses every kind of statement and expression, and checks its own results."""
import gc
from gc import collect as sweep

def counter(start=0, /, *steps, scale=1, **extra):
    def step():
        nonlocal start
        start += scale * sum(steps) + len(extra)
        return start
    return step

class Guard:
    log = []
    def __init__(self, name): self.__name = name
    def __enter__(self): return self
    def __exit__(self, kind, *rest):
        self.log.append(f"{self.name!r:>{4}}{kind is None}")
        return kind is KeyError
    @property
    def name(self): return self.__name

class Loud(Guard, metaclass=type):
    def __enter__(self): return [super().__enter__(), 2]

def flow(items):
    for key, (first, *rest) in {**items, "z": b"\x01a"}.items():
        try:
            with Guard(key), Loud("b") as (guard, _):
                if not rest or 0 < first < 2 and key != "y": continue
                elif (n := first) > 2: raise KeyError(n) from None
            assert guard.name == "b", "unreachable"
        except (ValueError, TypeError) as error:
            del error
            raise
        finally:
            items[key] = [lambda: x for x in rest[::-1] if x]
    else:
        while True: break
    return len(Guard.log) if items else -1

assert counter(1, *[2, 3], scale=2, **{"a": 0})() == 12
assert flow({"x": [3, 4], "y": (1, 2)}) == 6 and sweep is gc.collect
