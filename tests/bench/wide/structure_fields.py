N = 10000
# defines Structures of N fields, and touches each field
import ctypes


def main():
    kinds = [ctypes.c_uint8, ctypes.c_uint32, ctypes.c_uint16]
    fields = [(f"f{i}", kinds[i % 3]) for i in range(N)]
    total = 0
    for turn in range(10):

        class Wide(ctypes.Structure):
            _fields_ = fields

        wide = Wide()
        for name, kind in fields:
            setattr(wide, name, 3)
            total += getattr(wide, name)
    print(total, ctypes.sizeof(Wide))


main()
