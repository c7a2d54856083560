# Printability and case that need the whole of Unicode, which a host has and a board does not.
print(repr("\u200b\u2028\u3000\ue000\U000e0001\u0378\xa1\u0301\u4e2d\ud800"))
print("\u0391\u03a3 \u03a3 \u0391\u03a3\u0391".lower(), "\u0130".lower().encode(), "\ufb01\xff\xb5\u0149".upper(), "\u0416\u0436".upper(), "\u0100\u0139".lower())
