# isinstance and issubclass over tuples, hooks and changed bases.
def t(label, fn, *args, **kw):
    try:
        print(label, repr(fn(*args, **kw)))
    except Exception as e:
        print(label, type(e).__name__)

class A: pass
class B(A): pass
print(isinstance(True, int), isinstance(1, bool), isinstance(B(), (int, (str, A))), isinstance(1, ()), isinstance(B, A))
print(issubclass(B, (B,)), issubclass(A, B), issubclass(type, object), issubclass(bool, (str, (int,))))
t("instance as class", isinstance, 1, 1)
t("list of classes", isinstance, 1, [int])
t("stops early", isinstance, 1, (int, 5))
t("reaches the value", isinstance, 1, (str, 5))
t("instance as subclass", issubclass, 1, int)
t("one argument", isinstance, 1)
class Meta(type):
    def __instancecheck__(cls, o):
        print("  instancecheck")
        return super().__instancecheck__(o)
    def __subclasscheck__(cls, c): return c == 5
class K(metaclass=Meta): pass
class L(K): pass
print(isinstance(K(), K), isinstance(L(), K), issubclass(5, K), issubclass(L, K), type.__subclasscheck__(K, L))
class OnClass:
    def __instancecheck__(self, o): return True
print(isinstance(1, OnClass), isinstance(1, OnClass()))
print([callable(v) for v in (A, A(), len, [].append, staticmethod(len), classmethod(len), property())])
