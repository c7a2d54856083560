# Closures share cells; global and nonlocal pick the binding.
def t(label, fn, *args, **kw):
    try:
        print(label, repr(fn(*args, **kw)))
    except Exception as e:
        print(label, type(e).__name__)

def counter(n):
    def up(by=1):
        nonlocal n
        n += by
        return n
    return up, lambda: n
up, peek = counter(5)
print(up(), up(10), peek(), counter(0)[0]())
print([f() for f in [lambda: i for i in range(3)]], [f() for f in [lambda i=i: i for i in range(3)]])
x = "global"
def outer():
    x = "outer"
    def middle():
        def inner():
            nonlocal x
            x += "!"
        inner()
    def skips():
        global x
        return (lambda: x)()
    middle()
    return x, skips()
print(outer())
def early():
    print(x)
    x = 1
def deleted():
    v = 1
    get = lambda: v
    del v
    return get()
def maybe(flag):
    if flag:
        v = 1
    return v
def twice():
    v = 1
    del v
    del v
def defines():
    global made, len
    def made(): return "made"
    len = lambda v: "shadowed"
t("early", early)
t("deleted cell", deleted)
t("bound", maybe, 1)
t("unbound", maybe, 0)
t("deleted twice", twice)
defines()
print(made(), made.__qualname__, len(""), up.__qualname__, peek.__name__)
del len
print(len("ab"))
def order():
    a = 1
    def bump():
        nonlocal a
        a += 10
        return a
    return a + bump() + a, [a, bump(), a]
print(order())
