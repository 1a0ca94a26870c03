; A local copy of a constant that is read in place.

@table = constant [4 x i8] c"\01\02\03\04"
declare void @look(ptr readonly captures(none))
declare void @keep(ptr readonly)
declare void @scribble()

; expect: valid
define i8 @src_only_read(i64 %i) {
  %a = alloca [4 x i8]
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr @table, i64 4, i1 false)
  call void @look(ptr %a)
  %at = getelementptr inbounds i8, ptr %a, i64 %i
  %v = load i8, ptr %at
  ret i8 %v
}
define i8 @tgt_only_read(i64 %i) {
  call void @look(ptr @table)
  %at = getelementptr inbounds i8, ptr @table, i64 %i
  %v = load i8, ptr %at
  ret i8 %v
}

; expect: unproved
define i8 @src_written(i64 %i) {
  %a = alloca [4 x i8]
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr @table, i64 4, i1 false)
  store i8 9, ptr %a
  %at = getelementptr inbounds i8, ptr %a, i64 %i
  %v = load i8, ptr %at
  ret i8 %v
}
define i8 @tgt_written(i64 %i) {
  %at = getelementptr inbounds i8, ptr @table, i64 %i
  %v = load i8, ptr %at
  ret i8 %v
}

; expect: unproved
define i8 @src_address_is_kept(i64 %i) {
  %a = alloca [4 x i8]
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr @table, i64 4, i1 false)
  call void @keep(ptr %a)
  %at = getelementptr inbounds i8, ptr %a, i64 %i
  %v = load i8, ptr %at
  ret i8 %v
}
define i8 @tgt_address_is_kept(i64 %i) {
  call void @keep(ptr @table)
  %at = getelementptr inbounds i8, ptr @table, i64 %i
  %v = load i8, ptr %at
  ret i8 %v
}

; expect: unproved
define i8 @src_argument_may_be_freed(ptr noalias readonly align 4 %p) {
  %a = alloca [4 x i8], align 4
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 4, i1 false)
  call void @scribble()
  call void @look(ptr align 4 noundef %a)
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_argument_may_be_freed(ptr noalias readonly align 4 %p) {
  call void @scribble()
  call void @look(ptr align 4 noundef %p)
  %v = load i8, ptr %p
  ret i8 %v
}

; expect: valid
define i8 @src_unchanging_argument(ptr noalias readonly align 4 %p) nofree {
  %a = alloca [4 x i8], align 4
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 4, i1 false)
  call void @scribble()
  call void @look(ptr align 4 noundef %a)
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_unchanging_argument(ptr noalias readonly align 4 %p) nofree {
  call void @scribble()
  call void @look(ptr align 4 noundef %p)
  %v = load i8, ptr %p
  ret i8 %v
}

; expect: unproved
define i8 @src_argument_may_change(ptr readonly align 4 %p) nofree {
  %a = alloca [4 x i8], align 4
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 4, i1 false)
  call void @scribble()
  call void @look(ptr align 4 noundef %a)
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_argument_may_change(ptr readonly align 4 %p) nofree {
  call void @scribble()
  call void @look(ptr align 4 noundef %p)
  %v = load i8, ptr %p
  ret i8 %v
}

; expect: unproved
define i8 @src_argument_less_aligned(ptr noalias readonly align 2 %p) nofree {
  %a = alloca [4 x i8], align 4
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 4, i1 false)
  call void @scribble()
  call void @look(ptr align 4 noundef %a)
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_argument_less_aligned(ptr noalias readonly align 2 %p) nofree {
  call void @scribble()
  call void @look(ptr align 4 noundef %p)
  %v = load i8, ptr %p
  ret i8 %v
}

; expect: unproved
define i8 @src_looked_at_before_the_copy(ptr noalias readonly align 4 %p) nofree {
  %a = alloca [4 x i8], align 4
  call void @look(ptr %a)
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 4, i1 false)
  call void @scribble()
  call void @look(ptr align 4 noundef %a)
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_looked_at_before_the_copy(ptr noalias readonly align 4 %p) nofree {
  call void @look(ptr %p)
  call void @scribble()
  call void @look(ptr align 4 noundef %p)
  %v = load i8, ptr %p
  ret i8 %v
}
