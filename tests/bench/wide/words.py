N = 6000
# counts words in a dictionary


def main():
    text = " ".join([f"w{i * i % 97}" for i in range(200)])
    counts = {}
    for i in range(N):
        for word in text.split():
            if word.startswith("w1"):
                word = word.upper()
            counts[word] = counts.get(word, 0) + 1
    print(sorted(counts.items(), key=lambda p: (-p[1], p[0]))[:2])


main()
