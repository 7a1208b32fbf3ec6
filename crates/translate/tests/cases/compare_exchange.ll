; from 14 to 13, 12, 3.5, 3.4, 2.9
define i1 @swap(i8** %slot, i8* %new) {
  %expected = load atomic i8*, i8** %slot monotonic, align 8
  %pair = cmpxchg weak i8** %slot, i8* %expected, i8* %new syncscope("agent") release acquire, align 8
  %succeeded = extractvalue { i8*, i1 } %pair, 1
  ret i1 %succeeded
}
