# What the containers do on a host and, to save flash, not on a board.
def t(label, fn, *args, **kw):
    try:
        print(label, repr(fn(*args, **kw)))
    except Exception as e:
        print(label, type(e).__name__)

t("concat by name", [].__add__, ())
t("repeat by name", [].__mul__, "a")
d = {"a": 4, "z": []}
ks, vs, its = d.keys(), d.values(), d.items()
print(ks == dict(reversed(its)).keys(), its == dict(its).items(), vs == d.values(), ks == list(ks), {"a": 0}.keys() < ks)
print([type(v).__name__ for v in (iter(d), iter(vs), iter(its), reversed([]), iter(()), iter(b""), iter("a"))])
big = 10 ** 20
t("list of huge", list, range(big))
t("negative length", slice(1).indices, -1)
print(slice(None, None, -1).indices(4), slice(-big, big, 2).indices(big))
print(type("B", (bytearray,), {}).fromhex("00"), bytes.fromhex(b"0a"), b"ab".hex(b":"))
class Keyed(tuple):
    def __init__(self, items, flag=0): self.flag = flag
t("tuple keyword", lambda: Keyed("a", flag=1).flag)
class Less:
    count = 0
    def __init__(self, v): self.v = v
    def __lt__(self, o):
        Less.count += 1
        return [1] if self.v < o.v else []
for label, values in [("ascending", range(200)), ("descending", range(200, 0, -1)), ("equal", [0] * 200)]:
    Less.count = 0
    sorted(values, key=Less)
    print(label, Less.count)
Less.count = 0
print(sorted([i * 577 % 1000 for i in range(1000)], key=Less) == list(range(1000)), Less.count < 9000)
print("\xff\xb5\u0436\u0451\u03c2".upper(), "\u0416\u0401\u0394\xd7".lower())
print(repr("\u200b\u2028\u3000\ue000\U000e0001\u0378\xa1\u0301\u4e2d\ud800"))
print("\u0391\u03a3 \u03a3 \u0391\u03a3\u0391".lower(), "\u0130".lower().encode(), "\ufb01\xff\xb5\u0149".upper(), "\u0416\u0436".upper(), "\u0100\u0139".lower())
