# wchar_t and its strings, in both directions.
from ctypes import *

def t(label, fn, *args, **kw):
    try:
        print(label, repr(fn(*args, **kw)))
    except Exception as e:
        print(label, type(e).__name__)

libc = CDLL("libc.so.6")
snow, face = chr(0x2603), chr(0x1F600)
print(libc.wcslen("a" + snow + face), libc.wcslen(""), libc.wcslen(c_wchar_p("four")), libc.wcslen(create_unicode_buffer("ab", 9)))
find = libc.wcschr
find.restype, find.argtypes = c_wchar_p, [c_wchar_p, c_wchar]
print(find("key" + snow + "value", snow) == snow + "value", find("key", "?"), find("key", c_wchar("e")))
for bad in ("ab", "", b"a", 97):
    t("character", find, "a", bad)
out = create_unicode_buffer(16)
print(libc.swprintf(out, c_size_t(16), "%d %ls", 5, "wide"), out.value)
upper = libc.towupper
upper.restype, upper.argtypes = c_wchar, [c_wchar]
print(upper("q"))
length = libc["wcslen"]
length.argtypes = [POINTER(c_wchar)]
print(length("abc"), length(out), length(c_wchar_p("z")), length(byref(c_wchar())))
t("bytes", length, b"abc")
length.argtypes = [c_wchar_p]
print(length(cast(out, POINTER(c_wchar))), length(byref(c_wchar())), length("a\0b"))
t("embedded null", libc.wcslen, "a\0b")
libc.wcsdup.restype = POINTER(c_wchar)
copy = libc.wcsdup("copy")
print(copy[:4], cast(copy, c_wchar_p).value)
