N = 300000
# a with statement, and a decorator that passes its arguments on


class Lock:
    def __enter__(self):
        return self

    def __exit__(self, *info):
        return False


def logged(f):
    def wrapper(*args, **kwargs):
        return f(*args, **kwargs)
    return wrapper


@logged
def scale(x, by=2, offset=0):
    return x * by + offset


def main():
    t = 0
    lock = Lock()
    for i in range(N):
        with lock:
            t += scale(i, offset=1)
    print(t)


main()
