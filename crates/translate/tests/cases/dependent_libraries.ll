; from 3.2 to 3.1, 3.3
deplibs = ["m", "z"]
