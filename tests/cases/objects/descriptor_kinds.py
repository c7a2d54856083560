# Data descriptors beat the instance dictionary, which beats the rest.
def t(label, fn, *args, **kw):
    try:
        print(label, repr(fn(*args, **kw)))
    except Exception as e:
        print(label, type(e).__name__)

def desc(*hooks):
    table = {"get": lambda s, o, c=None: ("get", type(o).__name__, c and c.__name__),
             "set": lambda s, o, v: print("  set", v), "delete": lambda s, o: print("  delete")}
    ns = {"__repr__": lambda s: "itself"}
    for h in hooks:
        ns["__" + h + "__"] = table[h]
    return type("D", (), ns)()

for hooks in [(), ("get",), ("set",), ("delete",), ("get", "set"), ("get", "delete"), ("get", "set", "delete")]:
    K = type("K", (), {"x": desc(*hooks)})
    o = type("Sub", (K,), {})()
    print(hooks, K.x, o.x)
    o.__dict__["x"] = "own"
    print("  then", o.x)
    t("  assign", setattr, o, "x", 1)
    t("  remove", delattr, o, "x")
class A:
    x = desc("get")
a = A()
a.x = "own"
a.y = desc("get", "set")
print(a.x, a.y)
D = type(A.__dict__["x"])
D.__set__ = lambda s, o, v: None
print(a.x)
del D.__set__
print(a.x)
del D.__get__
print(A.x)
class Vanishes:
    def __get__(self, o, c):
        del c.v
        return type(self).__name__
A.v = Vanishes()
print(a.v, hasattr(a, "v"))
A.x = desc("get", "set")
A.x = 5
print(A.x)
