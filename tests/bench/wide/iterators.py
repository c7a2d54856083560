N = 12000
# enumerate, zip, items, reversed, sum and max


def main():
    a = list(range(100))
    d = dict([(i, i * 2) for i in a])
    t = 0
    for n in range(N):
        for i, x in enumerate(a):
            t += i ^ x
        for x, y in zip(a, a):
            t += x & y
        for k, v in d.items():
            t += v - k
        t += sum(a) + max(a) + len(a[10:50])
        for x in reversed(a):
            if x in d:
                t += 1
    print(t)


main()
