# Callbacks on threads that C starts, while the script waits for them.
from ctypes import *

def t(label, fn, *args, **kw):
    try:
        print(label, repr(fn(*args, **kw)))
    except Exception as e:
        print(label, type(e).__name__)

libc = CDLL("libc.so.6")
Start = CFUNCTYPE(c_void_p, c_void_p)
libc.pthread_create.argtypes = [POINTER(c_ulong), c_void_p, Start, c_void_p]
libc.pthread_join.argtypes = [c_ulong, POINTER(c_void_p)]
libc.pthread_self.restype = c_ulong
main, seen = libc.pthread_self(), []
def work(n):
    seen.append((n, libc.pthread_self() != main))
    return sum([libc.abs(-i) for i in range(n * 100)])
start = Start(work)
threads = [c_ulong() for _ in range(4)]
print([libc.pthread_create(thread, None, start, n + 1) for n, thread in enumerate(threads)])
result = c_void_p()
for thread in threads:
    print(libc.pthread_join(thread, result), result.value)
print(sorted(seen))
libc.pthread_create(threads[0], None, start, 9)
while len(seen) < 5:
    pass
print(seen[4], libc.pthread_join(threads[0], None))
