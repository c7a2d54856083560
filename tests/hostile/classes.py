# Hooks that change a class, or an instance's class, while the runtime is using it.
import gc
import weakref


def attempt(action, *args):
    try:
        return action(*args)
    except (TypeError, AttributeError, RuntimeError) as error:
        return type(error)


# A descriptor removes itself and replaces its instance's class and dictionary.
class Other:
    pass


class Vanishes:
    def __get__(self, instance, owner):
        del owner.x
        instance.__class__, instance.__dict__ = Other, {"x": 2}
        gc.collect()
        return 1


instance = type("Short", (), {"x": Vanishes()})()
assert [instance.x for _ in range(3)] == [1, 2, 2]


# The old value of a class attribute reads that attribute through a warm cache as it dies.
class Holder:
    pass


def read():
    return Holder().x


class Reads:
    def __del__(self):
        seen.append(attempt(read))


seen = []
Holder.x = Reads()
read(), read()
Holder.x = 5
Holder.x = Reads()
read(), read()
del Holder.x
assert seen == [5, AttributeError]


# __set_name__ removes its neighbours, and changes the bases and the metaclass.
class Meta(type):
    pass


class Meta2(type):
    pass


class Meddles:
    def __set_name__(self, owner, name):
        seen.append(name)
        for other in "abc":
            attempt(delattr, owner, other)
        owner.__bases__, owner.__class__ = (Holder,), Meta2
        gc.collect()


seen = []
Made = Meta("Made", (Other,), {"a": Meddles(), "b": Meddles(), "c": Meddles()})
assert seen == ["a", "b", "c"] and type(Made) is Meta2 and Made.__mro__ == (Made, Holder, object)


# mro() uses the class before it has an order, and assigns bases while bases are being assigned.
class Impatient(type):
    def mro(cls):
        for use in cls, lambda: cls.x, lambda: super(cls, cls).x:
            attempt(use)
        if plans:
            attempt(plans.pop(), cls)
        gc.collect()
        return type.mro(cls)


plans = []
A, B = Impatient("A", (Other,), {}), Impatient("B", (Other,), {})
for plan in [
    lambda cls: setattr(cls, "__bases__", (Holder,)),
    lambda cls: setattr(B, "__bases__", (cls,)),
    lambda cls: setattr(cls, "__bases__", (cls,)),
]:
    for action in lambda: Impatient("C", (B,), {}), lambda: setattr(A, "__bases__", (B,)):
        plans = [plan]
        attempt(action)
        assert A.__mro__[-1] is object and isinstance(A(), A) and isinstance(B(), B)
        A.__bases__ = B.__bases__ = (Other,)


# An order cannot lend one class the slots or the payload of another.
class Slots:
    __slots__ = ("a", "b", "c")


for donor in Slots, list, int, type, Exception:
    Lying = type("Lying", (type,), {"mro": lambda cls: [cls, donor, object]})
    assert attempt(Lying, "Thief", (), {}) is TypeError
    assert attempt(setattr, Other(), "__class__", type("Heir", (donor,), {})) is TypeError


# A finalizer leaves more finalizers behind, which run while the collector takes a class apart: one as its
# order goes, to cache an attribute through a subclass, and one as its dictionary goes, to read that cache.
class Late:
    def __init__(self, cls):
        self.cls = cls

    def __del__(self):
        kept.append(self.cls)
        seen.append(attempt(lambda: len(self.cls.x)))


class Selfless(type):
    def mro(cls):
        return [object]


class Borrows(type):
    def mro(cls):
        return [cls, extra.pop(), Other, object] if extra else [cls, cls.__base__, Other, object]


class Early:
    def __del__(self):
        parent, child = self.classes
        extra.append(Selfless("Extra", (), {"late": Late(child)}))
        parent.__bases__ = (Other,)
        parent.late = Late(child)


kept, extra, seen = [], [], []
for step in 1, -1:
    Parent, Child = [Borrows("A", (Other,), {}), Borrows("B", (Other,), {})][::step]
    Child.__bases__ = (Parent,)
    Parent.x, Parent.early = "x" * 999, Early()
    Parent.early.classes = Parent, Child
    del Parent, Child
    gc.collect()
assert len(seen) == 4 and seen.count(999) == 1, seen
for use in dir, repr, lambda cls: cls(), lambda cls: cls.x, lambda cls: type("Heir", (cls,), {}):
    attempt(use, kept[0])


# A callback drops the other weak references to its dying object, and makes new ones.
def callback(reference):
    references.clear()
    references.append(weakref.ref(Other, callback))
    gc.collect()


target = Other()
references = [weakref.ref(target, callback) for _ in range(4)]
del target
assert [reference() for reference in references] == [Other]
