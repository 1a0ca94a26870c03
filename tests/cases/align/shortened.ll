; A memset whose ends are overwritten, and so cut off.

; expect: valid method=align
define void @src_both_ends(ptr %p, ptr %q, i64 %x) {
  call void @llvm.memset.p0.i64(ptr align 16 %p, i8 0, i64 4096, i1 false)
  store i64 %x, ptr %p
  %last = getelementptr inbounds i8, ptr %p, i64 4088
  store i64 %x, ptr %last
  ret void
}
define void @tgt_both_ends(ptr %p, ptr %q, i64 %x) {
  %rest = getelementptr inbounds i8, ptr %p, i64 8
  call void @llvm.memset.p0.i64(ptr align 8 %rest, i8 0, i64 4080, i1 false)
  store i64 %x, ptr %p
  %last = getelementptr inbounds i8, ptr %p, i64 4088
  store i64 %x, ptr %last
  ret void
}

; expect: unproved
define void @src_too_much_of_the_start(ptr %p, ptr %q, i64 %x) {
  call void @llvm.memset.p0.i64(ptr align 8 %p, i8 0, i64 4096, i1 false)
  store i64 %x, ptr %p
  %last = getelementptr inbounds i8, ptr %p, i64 4088
  store i64 %x, ptr %last
  ret void
}
define void @tgt_too_much_of_the_start(ptr %p, ptr %q, i64 %x) {
  %rest = getelementptr inbounds i8, ptr %p, i64 16
  call void @llvm.memset.p0.i64(ptr align 8 %rest, i8 0, i64 4072, i1 false)
  store i64 %x, ptr %p
  %last = getelementptr inbounds i8, ptr %p, i64 4088
  store i64 %x, ptr %last
  ret void
}

; expect: unproved
define void @src_too_much_of_the_end(ptr %p, ptr %q, i64 %x) {
  call void @llvm.memset.p0.i64(ptr align 8 %p, i8 0, i64 4096, i1 false)
  store i64 %x, ptr %p
  %last = getelementptr inbounds i8, ptr %p, i64 4088
  store i64 %x, ptr %last
  ret void
}
define void @tgt_too_much_of_the_end(ptr %p, ptr %q, i64 %x) {
  %rest = getelementptr inbounds i8, ptr %p, i64 8
  call void @llvm.memset.p0.i64(ptr align 8 %rest, i8 0, i64 4079, i1 false)
  store i64 %x, ptr %p
  %last = getelementptr inbounds i8, ptr %p, i64 4088
  store i64 %x, ptr %last
  ret void
}

; expect: unproved
define void @src_keeps_its_alignment(ptr %p, ptr %q, i64 %x) {
  call void @llvm.memset.p0.i64(ptr align 16 %p, i8 0, i64 4096, i1 false)
  store i64 %x, ptr %p
  %last = getelementptr inbounds i8, ptr %p, i64 4088
  store i64 %x, ptr %last
  ret void
}
define void @tgt_keeps_its_alignment(ptr %p, ptr %q, i64 %x) {
  %rest = getelementptr inbounds i8, ptr %p, i64 8
  call void @llvm.memset.p0.i64(ptr align 16 %rest, i8 0, i64 4080, i1 false)
  store i64 %x, ptr %p
  %last = getelementptr inbounds i8, ptr %p, i64 4088
  store i64 %x, ptr %last
  ret void
}

; expect: unproved
define void @src_copied_first(ptr %p, ptr %q, i64 %x) {
  call void @llvm.memset.p0.i64(ptr align 8 %p, i8 0, i64 4096, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %p, i64 8, i1 false)
  store i64 %x, ptr %p
  %last = getelementptr inbounds i8, ptr %p, i64 4088
  store i64 %x, ptr %last
  ret void
}
define void @tgt_copied_first(ptr %p, ptr %q, i64 %x) {
  %rest = getelementptr inbounds i8, ptr %p, i64 8
  call void @llvm.memset.p0.i64(ptr align 8 %rest, i8 0, i64 4080, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %p, i64 8, i1 false)
  store i64 %x, ptr %p
  %last = getelementptr inbounds i8, ptr %p, i64 4088
  store i64 %x, ptr %last
  ret void
}

; expect: unproved
define void @src_loaded_first(ptr %p, ptr %q, i64 %x) {
  call void @llvm.memset.p0.i64(ptr align 8 %p, i8 0, i64 4096, i1 false)
  %old = load i64, ptr %p
  store i64 %x, ptr %p
  %last = getelementptr inbounds i8, ptr %p, i64 4088
  store i64 %old, ptr %last
  ret void
}
define void @tgt_loaded_first(ptr %p, ptr %q, i64 %x) {
  %rest = getelementptr inbounds i8, ptr %p, i64 8
  call void @llvm.memset.p0.i64(ptr align 8 %rest, i8 0, i64 4080, i1 false)
  %old = load i64, ptr %p
  store i64 %x, ptr %p
  %last = getelementptr inbounds i8, ptr %p, i64 4088
  store i64 %old, ptr %last
  ret void
}

; expect: unproved
define void @src_stored_before(ptr %p, ptr %q, i64 %x) {
  store i64 %x, ptr %p
  call void @llvm.memset.p0.i64(ptr align 8 %p, i8 0, i64 4096, i1 false)
  ret void
}
define void @tgt_stored_before(ptr %p, ptr %q, i64 %x) {
  store i64 %x, ptr %p
  %rest = getelementptr inbounds i8, ptr %p, i64 8
  call void @llvm.memset.p0.i64(ptr align 8 %rest, i8 0, i64 4088, i1 false)
  ret void
}
