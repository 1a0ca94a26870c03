; A byval parameter is a copy, which is made before the first instruction.

declare void @take(ptr)

; expect: invalid
define void @src_copy_handed_on(ptr byval(i16) %p) {
  call void @take(ptr byval(i16) %p)
  ret void
}
define void @tgt_copy_handed_on(ptr byval(i16) %p) {
  store i8 0, ptr %p
  call void @take(ptr byval(i16) %p)
  ret void
}

declare void @takes_a_copy(ptr byval([16 x i8]))

; expect: unrefuted
define void @src_undef_beside_a_pointer(ptr %p) {
  %a = alloca [16 x i8], align 8
  store ptr %p, ptr %a
  %rest = getelementptr i8, ptr %a, i64 8
  store i32 undef, ptr %rest
  call void @takes_a_copy(ptr byval([16 x i8]) %a)
  ret void
}
define void @tgt_undef_beside_a_pointer(ptr %p) {
  %a = alloca [16 x i8], align 8
  store ptr %p, ptr %a
  call void @takes_a_copy(ptr byval([16 x i8]) %a)
  ret void
}
