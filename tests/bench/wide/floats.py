N = 2000000
# float arithmetic in a while loop


def main():
    x, v, i = 1.0, 0.0, 0
    while i < N:
        v -= x * 0.001
        x += v * 0.001
        i += 1
    print(int(x * 1000))


main()
