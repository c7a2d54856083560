# Floor division, remainders and powers of floats, with zeros, infinities and NaN.
def t(label, fn, *args, **kw):
    try:
        print(label, repr(fn(*args, **kw)))
    except Exception as e:
        print(label, type(e).__name__)

inf, nan = float("inf"), float("nan")
for a in (0.0, -0.0, 5.5, -5.5, 1e300, inf, nan):
    print([divmod(a, b) for b in (2, -2.0, 0.1, inf, -inf)])
for a in (0.0, -0.0, 1.0, -1.0, 0.5, -2.0, inf, -inf, nan):
    print([a ** b for b in (0, 2, 3, inf, -inf, nan)])
print(4 ** 0.5, 2.0 ** -1074, 0.5 ** 2000, (-inf) ** 0.5, (-inf) ** -3, 2.0.__rpow__(3), 2.0.__rfloordiv__(7))
t("zero", lambda: (-0.0) ** -1)
t("overflow", lambda: (-10.0) ** 309)
t("floor", lambda: 1.0 // -0.0)
t("modulus", pow, 2, 3, 5.0)
t("shift", lambda: 1.0 << 1)
t("invert", lambda: ~1.0)
print(nan == nan, nan != nan, nan >= 1, 1 <= nan, 0.0 == -0.0, -0.0 < 0, -0.0 == 0, abs(-0.0), -nan, 0.5 > False, -0.5 < 0)
print(2.5.is_integer(), 1e300.is_integer(), inf.is_integer(), (-0.75).as_integer_ratio(), 8.0.as_integer_ratio(), 2.5.real, 2.5.imag)
