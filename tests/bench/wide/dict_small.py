N = 400000
# reads and writes in a dictionary of ten string keys


def main():
    keys = ["key" + str(k) for k in range(10)]
    table = dict([(key, 0) for key in keys])
    for i in range(N):
        for key in keys:
            table[key] = table[key] + 1
    print(sum(table.values()))


main()
