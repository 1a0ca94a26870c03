; A tempting rewrite that is wrong: the select stops poison in %y, and the or does not.

define i1 @src(i1 %x, i1 %y) {
  %r = select i1 %x, i1 true, i1 %y
  ret i1 %r
}

define i1 @tgt(i1 %x, i1 %y) {
  %r = or i1 %x, %y
  ret i1 %r
}
