N = 3000
# divides 20,000 bits by 7,000


def main():
    a, b = 3**12600, 7**2500
    total = 0
    for i in range(N):
        q, r = divmod(a + i, b)
        total += (q ^ r) & 255
    print(total)


main()
