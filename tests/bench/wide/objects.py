N = 500000
# inheritance, super(), operators, keywords and closures together


class Vector:
    def __init__(self, x, y):
        self.x = x
        self.y = y

    def __add__(self, other):
        return Scaled(self.x + other.x, self.y + other.y, scale=2)


class Scaled(Vector):
    def __init__(self, x, y, scale=1):
        super().__init__(x, y)
        self.scale = scale


def main():
    step = Vector(1, 2)
    advance = lambda vector: vector + step
    vector = step
    for i in range(N):
        vector = advance(vector)
    print(vector.x, vector.y, vector.scale)


main()
