; from 12 to 11
declare dso_local void @stated()
declare hidden void @implied()

@table = constant [2 x void ()*] [void ()* dso_local_equivalent @stated, void ()* dso_local_equivalent @implied]
