N = 2000000
# list subscripts and a comprehension


def main():
    prime = [True] * (N + 2)
    for i in range(2, N + 2):
        if prime[i]:
            for j in range(i * i, N + 2, i):
                prime[j] = False
    print(len([p for p in prime if p]))


main()
