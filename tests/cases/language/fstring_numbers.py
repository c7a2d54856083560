# Float formats, digit groups, and the specs that are refused.
def t(label, fn, *args, **kw):
    try:
        print(label, repr(fn(*args, **kw)))
    except Exception as e:
        print(label, type(e).__name__)

for x in (0.0, -0.0001, 0.5, 2.5, 9.9996, 1234567.891, 1e16, 1.5e-7, float("-inf"), float("nan")):
    print([f"{x:{spec}}" for spec in ("f", ".0f", "#.0f", "z.2f", ".3e", ".0E", "g", "#.3G", ".3", ".1", "#", "n", ".1%")])
    print([f"{x:{spec}}" for spec in ("+012,.2f", "_", "*^12", "=+9.1f", "08F", ".7_f", "015,.4,e")])
print(f"{0.1:.60f} {1e22:.0f} {5e-324:.3e} {1e300:.17g} {2.675:.2f} {255:.1f} {True:e} {3:%} {10 ** 20:g}")
print([f"{1234:0{w},}" for w in range(4, 11)], f"{-255:#012_X} {5:0=+6} {5:x<05} {1234:n} {1:._}")
print(f"{65:c} {0x20AC:\u00b7^5c} {65:03c}", len(f"{0xD800:c}"), f"{'\u20acuro':\u00e9>6.2} {'abc':.0s}| {'a':^4}|")
for value, specs in ((1, (".2", "z", "s", "+c", "#c", ",c", ",n", "_n", ",_", "_,", ".", "dd", "9" * 30, "\u00e9")),
                     (-1, ("c",)), (10 ** 400, ("f", "c")), (1.5, ("d", "c", "s", "._n", ".9999999999f")),
                     ("a", ("d", " ", "=4", "z", "#", ",", "_"))):
    for spec in specs:
        t(spec[:12], lambda: f"{value:{spec}}")
class Named(int):
    def __str__(self): return "named"
print(f"{Named(3)} {Named(3):2} {False:>6} {False!s:>6}")
t("spec type", (1).__format__, 1)
