N = 500000
# calls of built-in functions and methods


def main():
    t = 0
    stack = []
    for i in range(N):
        t += min(i, 5) + abs(-i) + int(i / 2) + ord(chr(65 + i % 26))
        stack.append(i)
        if len(stack) > 10:
            t += stack.pop()
        if type(i) is int and callable(main):
            t += 1
    print(t)


main()
