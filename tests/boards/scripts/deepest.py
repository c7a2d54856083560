# Tries the operations with the largest frames at every depth, and prints the stack's peak and size.
import board


class Deeper:
    def __call__(self):
        try:
            self()
        except RecursionError:
            pass
        try:
            nested = None
            for _ in range(20):
                nested = (nested,)
            nested = f"{1e-300 / 3:.20e} {3**90}"

            class Made:
                __slots__ = ("a",)

            self.missing
        except (RecursionError, AttributeError):
            pass


Deeper()()
print(*board.stack())
