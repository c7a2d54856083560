# Floor division, remainders and true division across limb boundaries.
def t(label, fn, *args, **kw):
    try:
        print(label, repr(fn(*args, **kw)))
    except Exception as e:
        print(label, type(e).__name__)

a, b = 10 ** 40 + 7, 2 ** 65 + 3
for x in (a, -a, b, 0, -1):
    print([divmod(x, y) for y in (b, -b, 7, -2 ** 32)])
edges = [s * (2 ** n + d) for n in (31, 32, 63, 64, 96, 128, 192) for d in (-1, 0, 1) for s in (1, -1)]
ok = True
for x in edges:
    for y in edges:
        q, r = divmod(x * x - y, y)
        ok = ok and q * y + r == x * x - y and (0 <= r < y or y < r <= 0) and x // y * y + x % y == x
print(ok, -2 ** 63 // -1, -2 ** 64 // -1, -2 ** 31 % -1, -(-2 ** 64), abs(-2 ** 32), 2 ** 64 - 1 + 1, -2 ** 64 - 1)
for w in (32, 64):
    B = 2 ** w
    print(divmod((B // 2 - 1) * B ** 3 + B // 2 * B * B, B // 2 * B * B + 1), divmod(B ** 4 - 1, B * B - 1))
print(a / b, -a / 3, 10 ** 400 / 10 ** 399, 1 / 10 ** 400, -1 / 10 ** 400, 0 / -a, (2 ** 53 + 1) / 1, 3 / 2 ** 1075)
print((2 ** 54 + 2) / 2, (2 ** 54 + 6) / 2, (2 ** 200 + 2 ** 147 + 1) / 2 ** 200)
t("too large", lambda: 10 ** 400 / 3)
t("floor by zero", lambda: a // 0)
t("mod by zero", lambda: a % False)
t("true by zero", lambda: a / 0)
t("divmod by zero", divmod, 0, 0)
print(a - a, (a - a).bit_length(), (-a).bit_length(), a + 1 - a is not None, [1, 2][a + 1 - a], bool(a - a))
