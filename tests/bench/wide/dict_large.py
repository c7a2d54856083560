N = 1000000
# fills, reads and empties dictionaries of N integer keys and N string keys


def churn(keys):
    table = {}
    for key in keys:
        table[key] = 1
    total = 0
    for key in keys:
        total += table[key]
    for key in keys:
        del table[key]
    return total


def main():
    print(churn([i * 7919 for i in range(N)]), churn([f"k{i}" for i in range(N)]))


main()
