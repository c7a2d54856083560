N = 300000
# sorts integers, strings, tuples and by a key


def main():
    numbers = [i * 1103515245 % 2147483647 for i in range(N)]
    words = [str(number) for number in numbers]
    pairs = [(number % 1000, number) for number in numbers]
    print(sorted(numbers)[N // 2], sorted(words)[N // 2], sorted(pairs)[N // 2])
    print(sorted(numbers, key=lambda number: -number)[N // 3])


main()
