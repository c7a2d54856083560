# Every operator on both sides of the 32-bit and 64-bit boundaries, as a checksum per operand.
def t(label, fn, *args, **kw):
    try:
        print(label, repr(fn(*args, **kw)))
    except Exception as e:
        print(label, type(e).__name__)

edges = [0, 1, -1, 7, -10]
for n in (31, 32, 63, 64):
    edges += [2 ** n - 1, 2 ** n, 1 - 2 ** n, -2 ** n, -1 - 2 ** n]
for a in edges:
    total = 0
    for b in edges:
        results = [a + b, a - b, a * b, a & b, a | b, a ^ b, a < b, a == b]
        if b:
            results += [a // b, a % b, divmod(a, b)[0], divmod(a, b)[1], int(a / b * 1024)]
        for r in results:
            total = (total * 1000003 + r) % (10 ** 30 + 57)
    print(a, total, -a, ~a, abs(a), a.bit_length(), a << 31, a << 63, a >> 31, a >> 64, a ** 3, float(a))
t("zero", divmod, 2 ** 64, 0)
t("false", lambda: 1 // False)
