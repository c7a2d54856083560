# __index__, __eq__, __repr__, __iter__ and __del__ that change the sequence being worked on.
def t(label, fn, *args, **kw):
    try:
        print(label, repr(fn(*args, **kw)))
    except Exception as e:
        print(label, type(e).__name__)

class Index:
    def __init__(self, v): self.v = v
    def __index__(self):
        del xs[1:]
        return self.v
def on(kind, label, fn):
    global xs
    xs = kind(range(8))
    t(label, fn)
    print("  ", xs)

for kind in (list, bytearray):
    on(kind, "item", lambda: xs[Index(5)])
    on(kind, "slice", lambda: xs[Index(0):7])
    on(kind, "store", lambda: xs.__setitem__(Index(5), 1))
    on(kind, "store slice", lambda: xs.__setitem__(slice(2, Index(6)), b"ab"))
    on(kind, "delete", lambda: xs.__delitem__(slice(None, None, Index(2))))
    on(kind, "repeat", lambda: xs * Index(2))
on(list, "pop", lambda: xs.pop(Index(5)))
on(list, "insert", lambda: xs.insert(Index(5), "x"))
class Shrinks:
    def __iter__(self):
        del xs[1:]
        return iter("abcd")
on(list, "iterable", lambda: xs.__setitem__(slice(2, 6), Shrinks()))
on(list, "extended", lambda: xs.__setitem__(slice(None, None, 2), Shrinks()))
class Clears:
    def __eq__(self, o):
        xs.clear()
        return True
    def __repr__(self):
        xs.clear()
        return "C"
on(list, "remove", lambda: xs.remove(Clears()))
on(list, "equal", lambda: xs == [Clears()] * 8)
on(list, "less", lambda: xs < [Clears()] * 8)
on(list, "repr", lambda: xs.insert(1, Clears()) or repr(xs))
class Dies:
    def __del__(self):
        print("  del sees", len(xs))
        xs.append("late")
for change in (lambda: xs.__setitem__(0, 0), lambda: xs.__delitem__(0), lambda: xs.clear(), lambda: xs.__imul__(0),
               lambda: xs.__setitem__(slice(0, 2), "abc"), lambda: xs.__delitem__(slice(None, None, 2))):
    xs = [Dies(), 1, 2]
    change()
    print(xs)
