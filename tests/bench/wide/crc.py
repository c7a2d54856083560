N = 1200
# bitwise arithmetic over bytes


def main():
    data = bytes([i * 7 & 255 for i in range(256)])
    out = bytearray(256)
    crc = 0xFFFFFFFF
    for n in range(N):
        k = 0
        for byte in data:
            crc ^= byte
            for _ in range(8):
                crc = crc >> 1 ^ 0xEDB88320 if crc & 1 else crc >> 1
            out[k] = crc & 255 ^ data[k]
            k += 1
    print(crc, sum(out))


main()
