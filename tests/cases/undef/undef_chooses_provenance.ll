; expect: valid
; Pointers with one address differ if their provenance does. So if %c is undef, the source is
; undefined unless it does not matter which of them the target picks.
define i8 @src(i1 %c, ptr %p, ptr %q) {
  %r = select i1 %c, ptr %p, ptr %q
  %v = load i8, ptr %r
  ret i8 0
}

define i8 @tgt(i1 %c, ptr %p, ptr %q) {
  %r = select i1 %c, ptr %p, ptr %q
  %f = freeze ptr %r
  %v = load i8, ptr %f
  ret i8 0
}

@table = constant [2 x i8] c"\01\02"

; If the argument points into the constant, the address is the same whatever undef chooses.
; expect: invalid undef-only
define void @src_argument_is_the_constant(ptr %p, i1 %c) {
  %second = getelementptr i8, ptr @table, i64 1
  %s = select i1 %c, ptr %second, ptr %p
  %v = load i8, ptr %s
  ret void
}
define void @tgt_argument_is_the_constant(ptr %p, i1 %c) {
  br i1 %c, label %end, label %end
end:
  ret void
}

@first = constant i8 1
@second = constant i8 2
@third = constant i8 3
@fourth = constant i8 4

; The same, however many other constants the function has.
; expect: invalid undef-only
define i1 @src_argument_is_the_fifth_constant(ptr %p, i1 %c, ptr noundef %q) {
  %a = icmp eq ptr %q, @first
  %b = icmp eq ptr %q, @second
  %d = icmp eq ptr %q, @third
  %e = icmp eq ptr %q, @fourth
  %s = select i1 %c, ptr @table, ptr %p
  %v = load i8, ptr %s
  ret i1 %a
}
define i1 @tgt_argument_is_the_fifth_constant(ptr %p, i1 %c, ptr noundef %q) {
  %a = icmp eq ptr %q, @first
  br i1 %c, label %end, label %end
end:
  ret i1 %a
}

; An index may choose as a condition does.
; expect: invalid undef-only
define void @src_lane_is_the_constant(ptr %p, i1 %c) {
  %both = insertelement <2 x ptr> <ptr @table, ptr poison>, ptr %p, i64 1
  %s = extractelement <2 x ptr> %both, i1 %c
  %v = load i8, ptr %s
  ret void
}
define void @tgt_lane_is_the_constant(ptr %p, i1 %c) {
  br i1 %c, label %end, label %end
end:
  ret void
}

; Then undef chooses between two pointers that are the same.
; expect: invalid undef-only
define noundef ptr @src_argument_is_made_from_an_integer(ptr noundef %p, i1 %c) {
  %address = ptrtoint ptr %p to i64
  %made = inttoptr i64 %address to ptr
  %r = select i1 %c, ptr %p, ptr %made
  ret ptr %r
}
define ptr @tgt_argument_is_made_from_an_integer(ptr noundef %p, i1 noundef %c) {
  %address = ptrtoint ptr %p to i64
  %made = inttoptr i64 %address to ptr
  %r = select i1 %c, ptr %p, ptr %made
  ret ptr %r
}
