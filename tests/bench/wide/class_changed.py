N = 1000000
# a base class's attribute is assigned, then read through a subclass's instance


class Base:
    count = 0

    def get(self):
        return self.count


class Child(Base):
    pass


def main():
    child = Child()
    total = 0
    for i in range(N):
        Base.count = i
        total += child.get()
    print(total)


main()
