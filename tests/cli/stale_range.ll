; LLVM 19's InstCombine makes the two tests one, "%bits < 2", and keeps the range on %bits. That
; range leaves out 0, so for a size of 0 the result becomes poison.
define i8 @choose_copy(i16 %size, i8 %fast, i8 %slow) {
  %slot = alloca i8
  store i8 %fast, ptr %slot
  %bits = call range(i16 1, 17) i16 @llvm.ctpop.i16(i16 %size)
  %empty = icmp eq i16 %size, 0
  %single = icmp eq i16 %bits, 1
  %aligned = select i1 %empty, i1 true, i1 %single
  %best = load i8, ptr %slot
  %r = select i1 %aligned, i8 %best, i8 %slow
  ret i8 %r
}

declare i16 @llvm.ctpop.i16(i16)
