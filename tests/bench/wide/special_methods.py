N = 300000
# operators, properties, and static and class methods of a script class


class V:
    def __init__(self, x):
        self.x = x
    def __eq__(self, o):
        return self.x == o.x
    def __lt__(self, o):
        return self.x < o.x
    def __hash__(self):
        return self.x
    def __len__(self):
        return 3
    def __getitem__(self, i):
        return i
    @staticmethod
    def s(x):
        return x
    @classmethod
    def c(cls, x):
        return x
    @property
    def p(self):
        return self.x + 1
    @p.setter
    def p(self, v):
        self.x = v


def main():
    a = V(1)
    b = V(2)
    t = 0
    for i in range(N):
        if a == b or a < b:
            t += len(a) + a[i] + V.s(1) + a.c(2) + a.p + getattr(a, "x")
        b.p = 2
    print(t)


main()
