# int() and bool() from every kind of input.
def t(label, fn, *args, **kw):
    try:
        print(label, repr(fn(*args, **kw)))
    except Exception as e:
        print(label, type(e).__name__)

print(int(), int(True), int(-0.9), int(1e20), int(bytearray(b" 12 ")), int("11", base=2), int("\t+0o1_7\r\n", 0))
print(int("0b1", 16), int("0X_f", 16), int("0_0", 0), int("-0"), int("Zz", 36), int("10", True + True))
print(int("\u2003\u0661\u0662\xa0"), int("\uff11_\uff10"), int("0" * 4300), int("1" * 2000, 4).bit_length())
for text in ("_1", "0x", "0x__1", "0_x1", "+-1", "1 2", "1.0", "1e3", "\x1c1", "1\0", "\xb2", "0_7", "0b2"):
    t("bad", int, text, 0)
t("number with base", int, 1, 10)
t("base alone", int, base=10)
t("base none", int, "1", None)
t("base one", int, "0", 1)
t("base huge", int, "0", 2 ** 70)
t("keyword", int, x=1)
t("none", int, None)
t("limit in base 3", int, "1" * 4301, 3)
class Trunc:
    def __trunc__(self): return 1
t("trunc is not asked", int, Trunc())
class Sub(int): pass
class Gives:
    def __int__(self): return Sub(5)
class Text(str):
    def __int__(self): return 7
print(type(int(Gives())).__name__, int(Text("1")), int(Text("11"), 2), Sub("ff", 16), Sub(), Sub(-2.5))
print(bool(), bool(2 ** 70), bool(0.0), bool(float("nan")), bool(Sub(0)), bool([0]), repr(True), str(False))
print(True + True, -True, +True, abs(True), True << 2, True / 2, True ** -1, True.real, True.__index__())
t("bool keyword", bool, x=1)
t("bool by int", int.__new__, bool, 1)
t("bool subclass", type, "B", (bool,), {})
print(int.__repr__(True), (5).__rsub__(7), (5).__add__(1.0), (5).__eq__(5.0), (2).__rpow__(3, 5), True.__and__(3))
n = -2 ** 70 - 5
print(n.real, n.imag, n.numerator, n.denominator, n.conjugate(), n.bit_count(), n.is_integer(), n.as_integer_ratio())
t("from int", int.from_bytes, 3)
t("from str", int.from_bytes, "a")
t("no room for a sign", (-1).to_bytes, 0, signed=True)
print(int.from_bytes(bytes=range(1, 4), byteorder="little"), (258).to_bytes(length=True + 2, byteorder="little"))
