N = 100
# calls through a global name


def fib(n):
    return n if n < 2 else fib(n - 1) + fib(n - 2)


def main():
    print(sum([fib(21) for i in range(N)]))


main()
