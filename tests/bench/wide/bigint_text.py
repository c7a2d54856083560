N = 1000
# 4,000 decimal digits to text and back


def main():
    a = 7**4700
    total = 0
    for i in range(N):
        total += int(str(a + i)) & 255
    print(total)


main()
