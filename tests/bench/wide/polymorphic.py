N = 200000
# one site that sees eight classes, for a method and for an attribute


def make(k):
    class Shape:
        def __init__(self):
            self.size = k

        def area(self):
            return self.size + k

    return Shape()


def main():
    shapes = [make(k) for k in range(8)]
    total = 0
    for i in range(N):
        for shape in shapes:
            total += shape.area() - shape.size
    print(total)


main()
