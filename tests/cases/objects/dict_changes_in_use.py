# Changing a dict while it is iterated, searched or compared.
def t(label, fn, *args, **kw):
    try:
        print(label, repr(fn(*args, **kw)))
    except Exception as e:
        print(label, type(e).__name__)

def walk(change):
    d, seen = {1: 1, 2: 2, 3: 3}, []
    for k, v in d.items():
        seen.append(v)
        change(d, k)
    return seen

t("overwrite", walk, lambda d, k: d.update({3: 30}))
t("grow", walk, lambda d, k: d.setdefault(k + 10))
t("shrink", walk, lambda d, k: d.pop(k))
t("shrink at the end", walk, lambda d, k: k == 3 and d.pop(1))
t("same size", walk, lambda d, k: k == 1 and d.update({4: d.pop(1)}))
d = {1: 1}
it = iter(d)
d[2] = 2
t("first", next, it)
del d[2]
t("stays broken", next, it)
it = iter(d)
print(list(it), d.update(a=1), list(it))
class Key:
    def __init__(self, action=None): self.action = action
    def __hash__(self): return 1
    def __eq__(self, o):
        action, self.action = self.action, None
        if action:
            action()
        return False
def empty():
    for k in list(d):
        d.pop(k)
d = {Key(lambda: d.update(zip(range(10, 90), range(80)))): 0}
d[Key()] = 1
print(len(d), d[89])
d = {Key(empty): 0}
print(Key() in d, len(d))
d = {Key(lambda: 1 // 0): 0}
t("eq raises", d.get, Key())
class Dies:
    def __del__(self):
        print("  del sees", len(d), d.get("k"))
        d["from del"] = 1
d = {"k": Dies()}
d["k"] = "new"
print(d)
d = {"k": Dies()}
del d["k"]
print(d)
class Shows:
    def __repr__(self):
        empty()
        return "shown"
d = {1: Shows(), 2: 2}
print(d, d)
