# In-place operators try their own method, then the plain and reflected ones.
def t(label, fn, *args, **kw):
    try:
        print(label, repr(fn(*args, **kw)))
    except Exception as e:
        print(label, type(e).__name__)

def having(*names, result="done"):
    ns = {}
    for n in names:
        ns["__" + n + "__"] = lambda s, o, n=n: print("  " + n) or (NotImplemented if n[0] == "i" and not result else n)
    return type("K", (), ns)()
def add(a, b):
    a += b
    return a
def mul(a, b):
    a *= b
    return a

t("own", add, having("iadd", "add"), 1)
t("declines", add, having("iadd", "add", result=None), 1)
t("reflected", add, having("iadd", result=None), having("radd"))
t("nothing", add, having("iadd", result=None), 1)
t("list and iterable", add, [1], "ab")
t("list and radd", add, [1], having("radd"))
t("list and int", add, [1], 5)
t("list and rmul", mul, [1], having("rmul"))
t("int and list", mul, 2, [1])
t("tuple and list", add, (1,), [2])
t("bytes and bytearray", add, b"a", bytearray(b"b"))
t("bytearray and bytes", add, bytearray(b"b"), b"a")
t("bytearray and str", add, bytearray(), "a")
every = having("isub", "imul", "imatmul", "itruediv", "ifloordiv", "imod", "ipow", "ilshift", "irshift", "iand", "ixor", "ior")
v = [every] * 12
v[0] -= 1; v[1] *= 1; v[2] @= 1; v[3] /= 1; v[4] //= 1; v[5] %= 1
v[6] **= 1; v[7] <<= 1; v[8] >>= 1; v[9] &= 1; v[10] ^= 1; v[11] |= 1
print(v)
holder = ([],)
try:
    holder[0] += [1]
except TypeError:
    print(holder)
d = same = {1: 1}
d |= [(2, 2)]
print(same, d is same)
class L(list):
    def __add__(self, o): return "add"
t("inherited iadd", add, L([1]), [2])
s = kept = "a" * 3
s += "b"
print(s, kept)
