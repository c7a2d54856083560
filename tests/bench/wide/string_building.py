N = 500000
# f-strings, join, split, replace and +=


def main():
    parts = [f"{i}:{i * 3:x}" for i in range(N)]
    text = ",".join(parts)
    grown = ""
    for part in text.replace(":", "=").split(","):
        grown += part
    print(len(text), len(grown))


main()
