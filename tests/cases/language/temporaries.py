# No temporary, argument or loop state keeps an object alive past its use.
class D:
    def __init__(self, name, truth=True): self.name, self.truth = name, truth
    def __del__(self): print("del", self.name, end="; ")
    def __bool__(self): return self.truth
    def __add__(self, other): return 1
    def __lt__(self, other): return self.truth
    def __getitem__(self, key): return [1, 2][key]
    def __setitem__(self, key, value): pass
    def __enter__(self): return D("entered")
    def __exit__(self, *details): return True
    def __format__(self, spec): return ""
    def method(self, *args): return 0
    @property
    def size(self): return 2
def mark(label=""):
    print(label or "|", end=" ")
def leaf(a, b): return 0
def fail(a):
    b = D("local")
    return 1 // 0

def operands():
    [D("a") + D("b"), mark()]
    [D("c").name, mark(), D("d").size, mark(), D("e")[0], mark(), D("f").method(D("g")), mark()]
    [leaf(D("h"), D("i")), mark(), leaf(b=D("j"), a=0), mark(), f"{D('k')}", mark()]
    D("l").other = 1; mark()
    D("m")[0] += 1; mark()
    D("n") and mark(); D("o", False) or mark()
    if D("p") < D("q") < 1: mark()
    if not D("s", False): mark()
    x = 1 if D("t") else 2; mark()
    x, y = D("u"), D("v"); x, y = y, x; x = mark(); del y; mark()

def loops():
    for x in [1, 2, D("unread")]:
        break
    mark()
    for x in D("sequence"): mark(x)
    else: mark("else")
    [0 for x in [D("item")]]; mark()
    def early():
        for x in [0, D("pending")]:
            try: return mark("return")
            finally: mark("finally")
    early(); mark()

def errors():
    try: [D("a"), D("b") + 1 // 0]
    except ZeroDivisionError: mark("caught")
    try: fail(D("argument"))
    except ZeroDivisionError: mark("caught")
    mark()
    try: leaf(D("c"), 1, 2)
    except TypeError: mark("caught")
    try: raise ValueError(D("payload"))
    except ValueError as error: mark("caught")
    mark()
    try: [1 // 0 for x in [D("d")]]
    except ZeroDivisionError: mark("caught")
    with D("manager"): mark("body"); 1 // 0
    mark()
    def replaced():
        try:
            try: return D("first")
            finally: 1 // 0
        except ZeroDivisionError: mark("caught")
    replaced()

for check in operands, loops, errors:
    check()
    print()
last, very_last = D("last"), D("very last")
print("end")
class End:
    def __del__(self): print()
end = End()
