N = 500000
# raises through a call, and catches what the runtime raises


class Timeout(Exception):
    pass


def wait(i):
    raise Timeout(i)


def main():
    caught = 0
    table = {}
    for i in range(N):
        try:
            wait(i)
        except Timeout as error:
            caught += len(error.args)
        try:
            table[i]
        except KeyError:
            caught += 1
    print(caught)


main()
