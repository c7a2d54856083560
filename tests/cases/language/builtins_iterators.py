# The edges of the built-in functions.
def t(label, fn, *args, **kw):
    try:
        print(label, repr(fn(*args, **kw)))
    except Exception as e:
        print(label, type(e).__name__)

print(list(enumerate("ab", 2 ** 64 - 1)), list(enumerate(iterable=[0], start=True)), list(zip([1], "ab", b"c")))
print([type(v).__name__ for v in (enumerate(""), zip(), reversed(""), iter([]), iter(len, 0))])
a = iter(range(5))
print(list(zip(a, a)), list(zip("ab", "cd", strict=True)), list(reversed(b"ab")), list(reversed((1, 2))))
t("strict longer", lambda: list(zip("a", "bc", strict=True)))
t("zip of int", zip, 1)
t("enumerate start", enumerate, "", 1.0)
t("reversed iterator", reversed, iter([]))
t("sentinel needs a callable", iter, [], 0)
class Counted(enumerate):
    def __next__(self): return super().__next__()[0]
print(list(Counted("ab")))
print(sum([1, 2.5, True]), sum([1e100, 1.0, -1e100]), sum([], 0.0), sum([2 ** 63] * 4), sum([(1,)], start=()), sum([-0.0], -0.0))
print(sum([0.1, 1, 0.2, 2 ** 70, 0.3]), sum([float("inf"), 1.0]), sum([1e308, 1e308, -1e308]), sum([0.1] * 3, 1))
t("sum of bytes", sum, [], b"")
t("sum of none", sum, [None])
t("max of one", max, 1)
t("max of nothing", max)
t("default with several", max, 1, 2, default=0)
t("unknown keyword", min, [1], reverse=True)
it = iter([1, 0, 2, 0])
print(all(it), any(it), list(it), abs(True), abs(-2 ** 64), divmod(7, -2), divmod(7.5, 2), bin(-5), oct(8), hex(True))
print(chr(0x41), ord("\U0010ffff"), ord(bytearray(b"z")), repr(chr(0xDC00)), id(a) == id(a), len(range(3)), len("\xe9"))
for fn, arg in [(len, 1), (abs, "a"), (chr, -1), (chr, 1.0), (chr, 1 << 70), (ord, 1), (ord, ""), (hex, 1.0), (iter, 1), (all, 1)]:
    t(fn.__name__, fn, arg)
t("len keyword", len, obj=[])
t("bad sep", print, 1, sep=1)
t("print keyword", print, 1, colour=1)
print("a", "b", sep="\n", end=None, flush=True)
print()
print(bool(), int(), float(), repr(str()), bytes(), tuple(), list(), dict(), str(object=1), object().__class__)
