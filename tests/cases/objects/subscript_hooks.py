# What subscripts pass to __getitem__, __setitem__ and __delitem__, and what counts as a mapping.
def t(label, fn, *args, **kw):
    try:
        print(label, repr(fn(*args, **kw)))
    except Exception as e:
        print(label, type(e).__name__)

class Echo:
    def __getitem__(self, k): return k
    def __setitem__(self, k, v): print("set", k, v)
    def __delitem__(self, k): print("del", k)
e = Echo()
print(e[-1], e[1:], e[:, ::2], e[()], e[1,], e["a":None:1.5])
e[1:2] = 3
e[4] += 1
del e[::-1], e[1, 2]
class OnlySet:
    def __setitem__(self, k, v): pass
def remove(o):
    del o[0]
def assign(o):
    o[0] = 1
t("get", lambda: OnlySet()[0])
t("delete", remove, OnlySet())
for o in ("a", b"a", range(1), None, {}.keys()):
    t(type(o).__name__, assign, o)
class Mapping:
    def keys(self): return iter("ab")
    def __getitem__(self, k): return k.upper()
d = {"b": 0}
d.update(Mapping(), c=1)
print(dict(Mapping()), d, (lambda **k: k)(**Mapping()))
class Generic:
    def __class_getitem__(cls, k): return cls.__name__, k
class Child(Generic): pass
class Meta(type):
    def __getitem__(cls, k): return "meta"
print(Child[int], Meta("K", (Generic,), {})[0])
t("instance", lambda: Generic()[0])
t("plain class", lambda: Echo[0])
proxy = Mapping.__dict__
print("keys" in proxy, proxy.get("none", 1), [k for k in proxy.keys() if k[0] != "_"], len(proxy) == len(dict(proxy)))
