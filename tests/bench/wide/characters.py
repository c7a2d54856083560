N = 300
# scans text a character at a time


def main():
    text = "def f(x): return x + 12 * (y - 3)\n" * 100
    n = 0
    for turn in range(N):
        i = 0
        word = ""
        while i < len(text):
            c = text[i]
            if "a" <= c <= "z" or c in "0123456789":
                word += c
            elif word != "":
                n += len(word)
                word = ""
            i += 1
    print(n)


main()
