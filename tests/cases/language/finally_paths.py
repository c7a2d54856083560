# finally runs on return, break, continue and errors, and may override them.
def t(label, fn, *args, **kw):
    try:
        print(label, repr(fn(*args, **kw)))
    except Exception as e:
        print(label, type(e).__name__)

def run(body, final):
    log = []
    for i in range(2):
        try:
            try:
                if body == "return": return log
                if body == "break": break
                if body == "continue": continue
                if body == "raise": raise KeyError
            finally:
                log.append("inner")
                if final == "return": return "overridden"
                if final == "break": break
                if final == "continue": continue
                if final == "raise": raise IndexError
        finally:
            log.append("outer")
        log.append("after")
    return log
ways = ("fall", "return", "break", "continue", "raise")
for body in ways:
    for final in ways:
        t(body + " " + final, run, body, final)
def value_is_fixed():
    v = 1
    try:
        return v
    finally:
        v = 2
def in_else():
    try:
        pass
    except KeyError:
        return "never"
    else:
        raise KeyError
def leaves_handler():
    for i in range(2):
        try:
            raise KeyError(i)
        except KeyError as e:
            continue
    raise
t("fixed", value_is_fixed)
t("else", in_else)
t("handler left", leaves_handler)
class Loud(Exception):
    def __del__(self): print("exception released")
try:
    raise Loud()
except Loud:
    print("handling")
print("done")
