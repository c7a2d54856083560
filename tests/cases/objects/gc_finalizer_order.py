# The collector calls weak callbacks, then finalizers, then breaks cycles.
import gc
import weakref

log = []
class N:
    def __init__(self, n): self.n, self.me = n, self
    def __del__(self): log.append(("del", self.n, self.me is self))

gc.collect()
gc.disable()
o = N(1)
w = weakref.ref(o, lambda r: log.append(("callback", r())))
del o
print(gc.isenabled(), log, w().n)
print(gc.collect() > 0, log, gc.collect())
gc.enable()
log.clear()
class Spawns(N):
    def __del__(self):
        log.append(gc.collect())
        N("spawned")
Spawns(2)
gc.collect()
gc.collect()
print(gc.isenabled(), log)
log.clear()
class Leaf:
    def __del__(self): log.append("leaf")
ring = [Leaf()]
ring.append({"ring": ring})
holder = ring[1]
del ring
gc.collect()
print(log, len(holder["ring"]))
del holder
gc.collect()
print(log)
def define():
    class Local:
        def m(self): return super().m
    Local.instance = Local()
    return weakref.ref(Local)
w = define()
gc.collect()
print(w())
def fails():
    leaf = Leaf()
    try:
        raise ValueError(leaf)
    except ValueError as e:
        leaf.error = e
log.clear()
fails()
gc.collect()
print(log)
for make in (lambda o: iter([o]), lambda o: {1: o}.items(), lambda o: iter({o: 1}), lambda o: reversed((o,)),
             lambda o: iter(lambda: o, 1), lambda o: reversed([o])):
    leaf = Leaf()
    leaf.link = make(leaf)
    del leaf
gc.collect()
print(len(log))
