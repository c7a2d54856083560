# Operators, setters, and static and class methods at places that run more than once.
class Shy:
    def __eq__(self, other):
        print("eq")
        return NotImplemented

    def __lt__(self, other):
        print("lt")
        return NotImplemented

    def __gt__(self, other):
        return "gt"

    def __iadd__(self, other):
        print("iadd")
        return NotImplemented

    def __add__(self, other):
        return "add" if other == 1 else NotImplemented

    def __radd__(self, other):
        return "radd"


class Bold(Shy):
    def __radd__(self, other):
        return "bold"


for other in (Shy(), Bold(), 1, "x"):
    for operation in (lambda a: a == other, lambda a: a < other, lambda a: a + other):
        try:
            print(operation(Shy()))
        except TypeError:
            print("TypeError")
a = Shy()
a += 1
print(a)


class Base:
    @staticmethod
    def f(*args):
        return "static", len(args)

    @classmethod
    def g(cls):
        return cls.__name__

    def h(self):
        return "plain"

    native = classmethod(repr)

    @property
    def p(self):
        return self.stored

    @p.setter
    def p(self, value):
        self.stored = value + 1


class Derived(Base):
    pass


def calls(x):
    return x.f(), x.g(), x.native()[:7], Base.h(None)


hidden = Base()
hidden.__dict__["g"] = lambda: "own"
for x in (Base, Base, Base(), Base(), hidden, Derived(), Derived(), Derived):
    print(calls(x))
x = Derived()
for change in range(3):
    x.p = 1
    print(calls(x), calls(x), x.p)
    if change == 0:
        Base.__dict__["f"].__init__(lambda: "again")
    else:
        Base.g, Base.p = staticmethod(lambda: "changed"), 0
