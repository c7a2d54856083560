# Methods, slot wrappers and getsets of built-in types, used by hand.
def t(label, fn, *args, **kw):
    try:
        print(label, repr(fn(*args, **kw)))
    except Exception as e:
        print(label, type(e).__name__)

print([type(v).__name__ for v in (list.append, [].append, len, int.from_bytes, type.__dict__["__name__"])])
print(list.append, list.append.__name__, list.append.__qualname__, list.append.__objclass__, len, len.__name__)
xs = []
bound = list.append.__get__(xs)
bound(1)
list.append(xs, 2)
print(xs, bound.__self__ is xs, bound == xs.append, bound == [].append, bound.__name__)
print(int.__add__(1, 2), str.__len__("ab"), list.__getitem__(xs, -1), dict.__contains__({1: 2}, 1), (1, 2).__mul__(2))
print([].__eq__(()), "a".__lt__(1), (1,).__rmul__(2), b"a".__add__(b"b"), {}.__or__(1))
t("wrong self", list.append, (), 1)
t("no self", list.append)
t("wrong get", list.append.__get__, 5)
t("wrong wrapper self", int.__add__, "a", 1)
t("wrapper arity", (1).__add__)
t("getset", type.__dict__["__name__"].__get__, int)
t("getset on instance", type.__dict__["__name__"].__get__, 5)
class Borrows:
    append = list.append
    __len__ = list.__len__
t("borrowed method", lambda: Borrows().append(1))
t("borrowed slot", len, Borrows())
class L(list):
    push = list.append
    __call__ = list.__len__
xs = L()
xs.push(1)
print(xs, xs())
t("read-only", setattr, range(1), "start", 1)
t("method attribute", setattr, [], "append", 1)
