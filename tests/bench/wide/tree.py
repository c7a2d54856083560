N = 40
# inserts into a binary tree


class Node:
    def __init__(self, key):
        self.key = key
        self.left = None
        self.right = None

    def insert(self, key):
        if key < self.key:
            if self.left is None:
                self.left = Node(key)
            else:
                self.left.insert(key)
        elif self.right is None:
            self.right = Node(key)
        else:
            self.right.insert(key)

    def depth(self):
        return 1 + max(self.left.depth() if self.left else 0, self.right.depth() if self.right else 0)


def main():
    for n in range(N):
        root = Node(50000)
        for i in range(5000):
            root.insert(i * 7919 % 100003)
        d = root.depth()
    print(d)


main()
