# bytearray is a mutable sequence of bytes, and bytes its frozen twin.
def t(label, fn, *args, **kw):
    try:
        print(label, repr(fn(*args, **kw)))
    except Exception as e:
        print(label, type(e).__name__)

def put(k, v):
    b = bytearray(b"abcd")
    b[k] = b if v is None else v
    return b

b = bytearray(b"abcdef")
del b[0], b[::2]
b += b"x"
b *= 2
print(b, b[0], b[-2:], b[::-1], len(b), list(reversed(b))[:2], b.hex(), b.decode(), b"ex" in b, 99 in b)
print(b == bytes(b), b"a" < b, b == "cexcex", b"a" + b[:1], b[:1] + b"a", bytearray(b"'"), bytearray(b"'\""))
for k, v in [(0, 65), (0, 256), (0, b"a"), (4, 0), (slice(1, 3), b""), (slice(1, 1), [1, 2]), (slice(0, 1), 2), (slice(0, 1), "a"),
             (slice(1, 2), None), (slice(None, None, 2), b"XY"), (slice(None, None, 2), b"X"), (slice(None, None, 2), b"")]:
    t(f"{k} {v!r}", put, k, v)
class Bytes:
    def __bytes__(self): return b"own"
for kind in (bytes, bytearray):
    for args in [(), (2,), (-1,), (1 << 70,), (range(3),), (iter([True]),), ([1.0],), ([-1],), (1.5,), (None,), ("\xe9", "utf-8"),
                 ("\xe9", "latin-1"), ("a", "no such"), (b"a", "ascii"), ({1: 2},), (Bytes(),)]:
        t(kind.__name__, kind, *args)
t("str in bytes", lambda: "a" in b"a")
t("large in bytes", lambda: 256 in b"a")
print(bytes.fromhex(" 01\n02 "), b"\1\2\3".hex(":"), b"\1\2\3".hex(" ", 2), b"\1\2\3".hex("-", -2), ord(b"a"), str(b"a"))
t("split pair", bytes.fromhex, "0 1")
t("not hex", bytes.fromhex, "0g")
b = bytearray(b"ab")
it = iter(b)
b += b"c"
print(list(it), hash(b"ab") == hash(bytes([97, 98])))
