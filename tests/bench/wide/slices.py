N = 150000
# copies and reverses parts of a short list


def main():
    p = list(range(9))
    total = 0
    for n in range(N):
        i = n * 7 % 9
        j = n * 5 % 8
        p[i], p[j] = p[j], p[i]
        q = p[:]
        while q[0]:
            k = q[0]
            q[:k + 1] = q[k::-1]
            total += 1
        p.insert(3, p.pop(0))
    print(total)


main()
