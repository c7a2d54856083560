# A class attribute that is assigned again and again is seen at once, by every route.


class Base:
    count = 0


class Middle(Base):
    pass


class Leaf(Middle):
    __slots__ = ()


def read(instance):
    return [Base.count, Leaf.count, instance.count, getattr(instance, "count"), getattr(Middle, "count")]


leaf = Leaf()
for turn in range(4):
    Base.count += 1
    print(read(leaf), read(Base()))
for value in ["text", [1], staticmethod("wrapped"), 7, 8, None]:
    Base.count = value
    print(read(leaf))
for n in range(20):
    setattr(Base, f"filler{n}", n)
    Base.count = [n]
    assert read(leaf) == [[n]] * 5
for turn in range(3):
    Middle.count = turn
    Base.count = -turn
    print(read(leaf))
del Middle.count
print(read(leaf))
leaf.count = "own"
Base.count = "shared"
print(read(leaf), read(Leaf()))
del Base.count
print(hasattr(Leaf, "count"), hasattr(Leaf(), "count"))
