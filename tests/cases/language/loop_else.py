# Loops, their else clauses, break and continue.
for n in (0, 2, 5):
    for i in range(n):
        if i == 3:
            break
    else:
        print("for else", n)
print(i)
n = 0
while n < 5:
    n += 1
    if n % 2:
        continue
    print("even", n)
else:
    print("while else", n)
for a in range(3):
    for b in range(3):
        if b > a:
            break
    else:
        print("inner else breaks outer", a)
        break
else:
    print("never")
while False: pass
else: print("at once")
seen = []
for i in range(3):
    seen.append(i)
    i = 10
xs = [1]
for v in xs:
    if v < 4:
        xs.append(v + 1)
    xs = xs
print(seen, i, xs)
it = iter("abcd")
for c in it:
    print(c, next(it))
for k, (p, q) in enumerate(["ab", (1, 2)]): print(k, p, q)
for v in 1, 2,: print(v)
def grade(v):
    if v > 2: return "high"
    elif v > 1: pass
    elif v: return "low"
    else: return
    return "middle"
print([grade(v) for v in range(4)])
class Source:
    def __iter__(self): return self
    def __next__(self): return 1
    def __del__(self): print("iterator released")
for v in Source():
    break
print("after")
