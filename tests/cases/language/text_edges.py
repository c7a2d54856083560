# Text beyond ASCII: indexing, searching, case, white space and encodings.
def t(label, fn, *args, **kw):
    try:
        print(label, repr(fn(*args, **kw)))
    except Exception as e:
        print(label, type(e).__name__)

s = "a\xe9\u20ac\U0001F600b" * 30
print(len(s), ord(s[77]), ord(s[-2]), s[71:74].encode(), s[140::4].encode(), s[100:90:-3].encode(), s.find("b", 100), s.find("b", -3, -1))
print([ord(s[i]) for i in (149, 0, 64, 63, 128, 3)], s.startswith("\u20ac", 2), s.endswith("\xe9", 0, -3), "".join(reversed(s)) == s[::-1])
print("\uffff" < "\U00010000", "\ud800" < "\ue000", "\ud83d" + "\ude00" == "\U0001F600", len("\ud83d" + "\ude00"), "z" < "\xe9")
print(repr("\u200b\u2028\u3000\ue000\U000e0001\xa1\u4e2d\ud800"), "\xe9\xf7\xfe".upper(), "\xc0\xd7".lower())
print("a\x1cb\x85c\xa0d\u2003e\u200bf".split(), repr("\u3000a\x1f".strip()), "\xe9a\xe8\xe9".strip("\xe9"), repr("aa".strip("a")), "a".strip(None))
print(" a b ".split(maxsplit=0), "a,b,c".split(",", 1), "a,b".split(sep=",", maxsplit=-5), " ".split(), "aaa".split("aa"), "a b ".split(None, 2))
print("\xe9\xe8".replace("", "|"), "abc".replace("", "-", 2), "".replace("", "x"), "aa".replace("a", "", count=1), "ab".replace("b", "c", 0))
print("abc".startswith("", 3), "abc".startswith("", 4), "abc".endswith(()), "abc".find("b", None, None), "abc".find("a", -10 ** 30), "abc".find("", 2, 1))
print(("ab" * 500 + "c").find("ab" * 100 + "c"), "a" * -1 == "", "\xe9".encode("latin-1"), "\xe9".encode("UTF8"), b"\xe9".decode("iso-8859-1"))
for errors in ("strict", "ignore", "replace", "no such"):
    t(errors, "a\xe9\u20ac".encode, "ascii", errors)
    t(errors, b"a\xff\xe2\x82b\xed\xa0\x80".decode, errors=errors)
for bad in (b"\xc0\x80", b"\xf4\x90\x80\x80", b"\x80", b"\xed\xa0\x80"):
    t(bad, bad.decode)
t("prefix list", "a".startswith, ["a"])
t("prefix bytes", "a".startswith, ("b", b"a"))
t("find int", "a".find, 1)
t("strip int", "a".strip, 1)
t("replace none", "a".replace, "a", None)
t("join int", "".join, 1)
t("decode str", str, "a", "utf-8")
t("index", lambda: "\xe9"[1])
t("huge repeat", lambda: "ab" * (1 << 70))
