; Stores of one byte throughout become a memset.

declare void @show(ptr)

; expect: valid method=align
define i8 @src.two_stores(ptr %p, ptr %other) {
  %q = getelementptr inbounds i8, ptr %p, i64 8
  store ptr null, ptr %p, align 8
  store i32 0, ptr %q, align 4
  %r = load i8, ptr %other
  call void @show(ptr %p)
  ret i8 %r
}
define i8 @tgt.two_stores(ptr %p, ptr %other) {
  %q = getelementptr inbounds i8, ptr %p, i64 8
  call void @llvm.memset.p0.i64(ptr align 8 %p, i8 0, i64 12, i1 false)
  %r = load i8, ptr %other
  call void @show(ptr %p)
  ret i8 %r
}

; expect: valid method=align
define i8 @src.store_and_memset(ptr %p, ptr %other) {
  %q = getelementptr inbounds i8, ptr %p, i64 8
  store i64 -1, ptr %p, align 8
  call void @llvm.memset.p0.i64(ptr %q, i8 -1, i64 40, i1 false)
  %r = load i8, ptr %other
  call void @show(ptr %p)
  ret i8 %r
}
define i8 @tgt.store_and_memset(ptr %p, ptr %other) {
  %q = getelementptr inbounds i8, ptr %p, i64 8
  call void @llvm.memset.p0.i64(ptr align 8 %p, i8 -1, i64 48, i1 false)
  %r = load i8, ptr %other
  call void @show(ptr %p)
  ret i8 %r
}

; expect: unproved
define i8 @src.other_byte(ptr %p, ptr %other) {
  %q = getelementptr inbounds i8, ptr %p, i64 8
  store ptr null, ptr %p, align 8
  store i32 256, ptr %q, align 4
  %r = load i8, ptr %other
  call void @show(ptr %p)
  ret i8 %r
}
define i8 @tgt.other_byte(ptr %p, ptr %other) {
  %q = getelementptr inbounds i8, ptr %p, i64 8
  call void @llvm.memset.p0.i64(ptr align 8 %p, i8 0, i64 12, i1 false)
  %r = load i8, ptr %other
  call void @show(ptr %p)
  ret i8 %r
}

; expect: unproved
define i8 @src.hole(ptr %p, ptr %other) {
  %q = getelementptr inbounds i8, ptr %p, i64 12
  store ptr null, ptr %p, align 8
  store i32 0, ptr %q, align 4
  %r = load i8, ptr %other
  call void @show(ptr %p)
  ret i8 %r
}
define i8 @tgt.hole(ptr %p, ptr %other) {
  %q = getelementptr inbounds i8, ptr %p, i64 12
  call void @llvm.memset.p0.i64(ptr align 8 %p, i8 0, i64 16, i1 false)
  %r = load i8, ptr %other
  call void @show(ptr %p)
  ret i8 %r
}

; expect: unproved
define i8 @src.longer(ptr %p, ptr %other) {
  %q = getelementptr inbounds i8, ptr %p, i64 8
  store ptr null, ptr %p, align 8
  store i32 0, ptr %q, align 4
  %r = load i8, ptr %other
  call void @show(ptr %p)
  ret i8 %r
}
define i8 @tgt.longer(ptr %p, ptr %other) {
  %q = getelementptr inbounds i8, ptr %p, i64 8
  call void @llvm.memset.p0.i64(ptr align 8 %p, i8 0, i64 13, i1 false)
  %r = load i8, ptr %other
  call void @show(ptr %p)
  ret i8 %r
}

; expect: unproved
define i8 @src.shorter(ptr %p, ptr %other) {
  %q = getelementptr inbounds i8, ptr %p, i64 8
  store ptr null, ptr %p, align 8
  store i32 0, ptr %q, align 4
  %r = load i8, ptr %other
  call void @show(ptr %p)
  ret i8 %r
}
define i8 @tgt.shorter(ptr %p, ptr %other) {
  %q = getelementptr inbounds i8, ptr %p, i64 8
  call void @llvm.memset.p0.i64(ptr align 8 %p, i8 0, i64 11, i1 false)
  %r = load i8, ptr %other
  call void @show(ptr %p)
  ret i8 %r
}

; expect: unproved
define i8 @src.more_aligned(ptr %p, ptr %other) {
  %q = getelementptr inbounds i8, ptr %p, i64 8
  store ptr null, ptr %p, align 8
  store i32 0, ptr %q, align 4
  %r = load i8, ptr %other
  call void @show(ptr %p)
  ret i8 %r
}
define i8 @tgt.more_aligned(ptr %p, ptr %other) {
  %q = getelementptr inbounds i8, ptr %p, i64 8
  call void @llvm.memset.p0.i64(ptr align 16 %p, i8 0, i64 12, i1 false)
  %r = load i8, ptr %other
  call void @show(ptr %p)
  ret i8 %r
}

; expect: unproved
define i8 @src.more_dereferenceable(ptr %p, ptr %other) {
  %q = getelementptr inbounds i8, ptr %p, i64 8
  store ptr null, ptr %p, align 8
  store i32 0, ptr %q, align 4
  %r = load i8, ptr %other
  call void @show(ptr %p)
  ret i8 %r
}
define i8 @tgt.more_dereferenceable(ptr %p, ptr %other) {
  %q = getelementptr inbounds i8, ptr %p, i64 8
  call void @llvm.memset.p0.i64(ptr align 8 dereferenceable(16) %p, i8 0, i64 12, i1 false)
  %r = load i8, ptr %other
  call void @show(ptr %p)
  ret i8 %r
}

; expect: unproved
define i8 @src.past_another_store(ptr %p, ptr %other) {
  %q = getelementptr inbounds i8, ptr %p, i64 8
  store ptr null, ptr %p, align 8
  store i8 1, ptr %other
  store i32 0, ptr %q, align 4
  %r = load i8, ptr %other
  call void @show(ptr %p)
  ret i8 %r
}
define i8 @tgt.past_another_store(ptr %p, ptr %other) {
  %q = getelementptr inbounds i8, ptr %p, i64 8
  store i8 1, ptr %other
  call void @llvm.memset.p0.i64(ptr align 8 %p, i8 0, i64 12, i1 false)
  %r = load i8, ptr %other
  call void @show(ptr %p)
  ret i8 %r
}

; expect: valid method=align
define void @src.set_again(ptr %p, ptr %other) {
  %q = getelementptr inbounds i8, ptr %p, i64 8
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 16, i1 false)
  call void @llvm.memset.p0.i64(ptr %q, i8 0, i64 8, i1 false)
  call void @show(ptr %p)
  ret void
}
define void @tgt.set_again(ptr %p, ptr %other) {
  %q = getelementptr inbounds i8, ptr %p, i64 8
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 16, i1 false)
  call void @show(ptr %p)
  ret void
}

; expect: unproved
define void @src.set_to_another_byte(ptr %p, ptr %other) {
  %q = getelementptr inbounds i8, ptr %p, i64 8
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 16, i1 false)
  call void @llvm.memset.p0.i64(ptr %q, i8 1, i64 8, i1 false)
  call void @show(ptr %p)
  ret void
}
define void @tgt.set_to_another_byte(ptr %p, ptr %other) {
  %q = getelementptr inbounds i8, ptr %p, i64 8
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 16, i1 false)
  call void @show(ptr %p)
  ret void
}

; expect: unproved
define void @src.set_further(ptr %p, ptr %other) {
  %q = getelementptr inbounds i8, ptr %p, i64 8
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 16, i1 false)
  call void @llvm.memset.p0.i64(ptr %q, i8 0, i64 9, i1 false)
  call void @show(ptr %p)
  ret void
}
define void @tgt.set_further(ptr %p, ptr %other) {
  %q = getelementptr inbounds i8, ptr %p, i64 8
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 16, i1 false)
  call void @show(ptr %p)
  ret void
}

; expect: unproved
define void @src.set_after_a_store(ptr %p, ptr %other) {
  %q = getelementptr inbounds i8, ptr %p, i64 8
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 16, i1 false)
  store i8 1, ptr %other
  call void @llvm.memset.p0.i64(ptr %q, i8 0, i64 8, i1 false)
  call void @show(ptr %p)
  ret void
}
define void @tgt.set_after_a_store(ptr %p, ptr %other) {
  %q = getelementptr inbounds i8, ptr %p, i64 8
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 16, i1 false)
  store i8 1, ptr %other
  call void @show(ptr %p)
  ret void
}

; A write of no bytes says nothing of its address.
; expect: invalid
define void @src.empty_memset_promises_more(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 0, i1 false)
  ret void
}
define void @tgt.empty_memset_promises_more(ptr %p) {
  call void @llvm.memset.p0.i64(ptr noundef %p, i8 1, i64 0, i1 false)
  ret void
}

; expect: invalid
define void @src.aligned_by_an_empty_memset(ptr %p) {
  call void @llvm.memset.p0.i64(ptr align 16 %p, i8 1, i64 0, i1 false)
  store i8 1, ptr %p, align 1
  call void @llvm.memset.p0.i64(ptr align 16 %p, i8 1, i64 0, i1 false)
  %q = getelementptr i8, ptr %p, i64 1
  store i8 1, ptr %q, align 1
  ret void
}
define void @tgt.aligned_by_an_empty_memset(ptr %p) {
  call void @llvm.memset.p0.i64(ptr align 16 %p, i8 1, i64 2, i1 false)
  ret void
}

; expect: unproved
define void @src.fill_that_may_be_empty(ptr %p, i64 noundef %n) {
entry:
  %none = icmp eq i64 %n, 0
  br i1 %none, label %end, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i8, ptr %p, i64 %i
  store i8 0, ptr %at
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %end, label %loop
end:
  ret void
}
define void @tgt.fill_that_may_be_empty(ptr %p, i64 noundef %n) {
entry:
  call void @llvm.memset.p0.i64(ptr noundef nonnull %p, i8 0, i64 %n, i1 false)
  ret void
}
