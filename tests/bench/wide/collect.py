N = 1000000
# builds a ring of N objects, and collects it
import gc


class Node:
    def __init__(self, previous):
        self.previous = previous


def main():
    first = last = Node(None)
    for i in range(N):
        last = Node(last)
    first.previous = last
    first = last = None
    gc.collect()
    print(N)


main()
