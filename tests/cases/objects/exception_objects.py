# Exceptions as objects: args, text, chaining and subclasses.
def t(label, fn, *args, **kw):
    try:
        print(label, repr(fn(*args, **kw)))
    except Exception as e:
        print(label, type(e).__name__)

for e in (Exception(), Exception("a"), Exception("a", 1), KeyError("k"), KeyError(), KeyError(1, 2), StopIteration(5)):
    print(repr(e), repr(str(e)), e.args)
print(StopIteration(5).value, StopIteration().value)
for c in (KeyError, ZeroDivisionError, OverflowError, RecursionError, NotImplementedError, UnboundLocalError, MemoryError,
          UnicodeDecodeError, ModuleNotFoundError, KeyboardInterrupt, BufferError, AssertionError, OSError, SystemExit):
    print([b.__name__ for b in c.__mro__[:-1]])
class Quiet(Exception):
    def __init__(self, a, b=0): self.b = b
class Both(KeyError, AttributeError):
    def __str__(self): return "both"
class Odd(Exception):
    def __new__(cls): return 5
q = Quiet(1, b=2)
print(q.args, repr(q), vars(q), Both(), repr(Both(1)))
q.args = "xy"
print(q.args, q, q.__cause__, q.__context__, q.__suppress_context__, q.__traceback__)
t("keyword", Exception, a=1)
t("delete args", delattr, q, "args")
t("bad cause", setattr, q, "__cause__", 5)
def throw(e, cause):
    try:
        try:
            1 // 0
        except ZeroDivisionError:
            raise e from cause
    except LookupError as got:
        return got, got.__cause__, type(got.__context__).__name__, got.__suppress_context__
t("from class", throw, KeyError, ValueError)
t("from none", throw, Both(1), None)
t("from value", throw, KeyError, 5)
t("needs arguments", throw, Quiet, None)
t("not an instance", throw, Odd, None)
def catch(kind):
    try:
        raise Both()
    except kind:
        return "caught"
for kind in (AttributeError, (int, KeyError), (), 5, (ValueError, LookupError)):
    t(kind, catch, kind)
