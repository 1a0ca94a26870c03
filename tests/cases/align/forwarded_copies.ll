; A read of a copy that becomes one of its original, each beside twins in which the two differ.

declare void @take(ptr)
declare void @take_copy(ptr byval([200 x i8]) align 8)
declare void @anything()

; expect: valid method=align
define void @src_forwarded(ptr noalias %to, ptr %from, i1 noundef %c) {
entry:
  %copy = alloca [200 x i8], align 8
  call void @llvm.memcpy(ptr %copy, ptr %from, i64 200, i1 false)
  call void @llvm.memcpy(ptr %to, ptr %copy, i64 200, i1 false)
  call void @take(ptr %copy)
  ret void
}
define void @tgt_forwarded(ptr noalias %to, ptr %from, i1 noundef %c) {
entry:
  %copy = alloca [200 x i8], align 8
  call void @llvm.memcpy(ptr %copy, ptr %from, i64 200, i1 false)
  call void @llvm.memcpy(ptr %to, ptr %from, i64 200, i1 false)
  call void @take(ptr %copy)
  ret void
}

; expect: unproved
define void @src_original_has_changed(ptr noalias %to, ptr %from, i1 noundef %c) {
entry:
  %copy = alloca [200 x i8], align 8
  call void @llvm.memcpy(ptr %copy, ptr %from, i64 200, i1 false)
  store i8 1, ptr %from
  call void @llvm.memcpy(ptr %to, ptr %copy, i64 200, i1 false)
  call void @take(ptr %copy)
  ret void
}
define void @tgt_original_has_changed(ptr noalias %to, ptr %from, i1 noundef %c) {
entry:
  %copy = alloca [200 x i8], align 8
  call void @llvm.memcpy(ptr %copy, ptr %from, i64 200, i1 false)
  store i8 1, ptr %from
  call void @llvm.memcpy(ptr %to, ptr %from, i64 200, i1 false)
  call void @take(ptr %copy)
  ret void
}

; expect: unproved
define void @src_copy_has_changed(ptr noalias %to, ptr %from, i1 noundef %c) {
entry:
  %copy = alloca [200 x i8], align 8
  call void @llvm.memcpy(ptr %copy, ptr %from, i64 200, i1 false)
  store i8 1, ptr %copy
  call void @llvm.memcpy(ptr %to, ptr %copy, i64 200, i1 false)
  call void @take(ptr %copy)
  ret void
}
define void @tgt_copy_has_changed(ptr noalias %to, ptr %from, i1 noundef %c) {
entry:
  %copy = alloca [200 x i8], align 8
  call void @llvm.memcpy(ptr %copy, ptr %from, i64 200, i1 false)
  store i8 1, ptr %copy
  call void @llvm.memcpy(ptr %to, ptr %from, i64 200, i1 false)
  call void @take(ptr %copy)
  ret void
}

; expect: unproved
define void @src_past_a_call(ptr noalias %to, ptr %from, i1 noundef %c) {
entry:
  %copy = alloca [200 x i8], align 8
  call void @llvm.memcpy(ptr %copy, ptr %from, i64 200, i1 false)
  call void @anything()
  call void @llvm.memcpy(ptr %to, ptr %copy, i64 200, i1 false)
  call void @take(ptr %copy)
  ret void
}
define void @tgt_past_a_call(ptr noalias %to, ptr %from, i1 noundef %c) {
entry:
  %copy = alloca [200 x i8], align 8
  call void @llvm.memcpy(ptr %copy, ptr %from, i64 200, i1 false)
  call void @anything()
  call void @llvm.memcpy(ptr %to, ptr %from, i64 200, i1 false)
  call void @take(ptr %copy)
  ret void
}

; expect: valid method=align
define void @src_past_a_branch(ptr noalias %to, ptr %from, i1 noundef %c) {
entry:
  %copy = alloca [200 x i8], align 8
  call void @llvm.memcpy(ptr %copy, ptr %from, i64 200, i1 false)
  br i1 %c, label %side, label %join
side:
  store i8 1, ptr %to
  br label %join
join:
  call void @llvm.memcpy(ptr %to, ptr %copy, i64 200, i1 false)
  call void @take(ptr %copy)
  ret void
}
define void @tgt_past_a_branch(ptr noalias %to, ptr %from, i1 noundef %c) {
entry:
  %copy = alloca [200 x i8], align 8
  call void @llvm.memcpy(ptr %copy, ptr %from, i64 200, i1 false)
  br i1 %c, label %side, label %join
side:
  store i8 1, ptr %to
  br label %join
join:
  call void @llvm.memcpy(ptr %to, ptr %from, i64 200, i1 false)
  call void @take(ptr %copy)
  ret void
}

; expect: unproved
define void @src_changed_in_a_branch(ptr noalias %to, ptr %from, i1 noundef %c) {
entry:
  %copy = alloca [200 x i8], align 8
  call void @llvm.memcpy(ptr %copy, ptr %from, i64 200, i1 false)
  br i1 %c, label %side, label %join
side:
  store i8 1, ptr %from
  br label %join
join:
  call void @llvm.memcpy(ptr %to, ptr %copy, i64 200, i1 false)
  call void @take(ptr %copy)
  ret void
}
define void @tgt_changed_in_a_branch(ptr noalias %to, ptr %from, i1 noundef %c) {
entry:
  %copy = alloca [200 x i8], align 8
  call void @llvm.memcpy(ptr %copy, ptr %from, i64 200, i1 false)
  br i1 %c, label %side, label %join
side:
  store i8 1, ptr %from
  br label %join
join:
  call void @llvm.memcpy(ptr %to, ptr %from, i64 200, i1 false)
  call void @take(ptr %copy)
  ret void
}

; expect: unproved
define void @src_changed_in_a_loop(ptr noalias %to, ptr %from, i1 noundef %c) {
entry:
  %copy = alloca [200 x i8], align 8
  call void @llvm.memcpy(ptr %copy, ptr %from, i64 200, i1 false)
  br label %loop
loop:
  store i8 1, ptr %from
  %again = load volatile i1, ptr %to
  br i1 %again, label %loop, label %done
done:
  call void @llvm.memcpy(ptr %to, ptr %copy, i64 200, i1 false)
  call void @take(ptr %copy)
  ret void
}
define void @tgt_changed_in_a_loop(ptr noalias %to, ptr %from, i1 noundef %c) {
entry:
  %copy = alloca [200 x i8], align 8
  call void @llvm.memcpy(ptr %copy, ptr %from, i64 200, i1 false)
  br label %loop
loop:
  store i8 1, ptr %from
  %again = load volatile i1, ptr %to
  br i1 %again, label %loop, label %done
done:
  call void @llvm.memcpy(ptr %to, ptr %from, i64 200, i1 false)
  call void @take(ptr %copy)
  ret void
}

; expect: valid method=align
define void @src_overlap_with_memmove(ptr %to, ptr %from, i1 noundef %c) {
entry:
  %copy = alloca [200 x i8], align 8
  call void @llvm.memcpy(ptr %copy, ptr %from, i64 200, i1 false)
  call void @llvm.memcpy(ptr %to, ptr %copy, i64 200, i1 false)
  call void @take(ptr %copy)
  ret void
}
define void @tgt_overlap_with_memmove(ptr %to, ptr %from, i1 noundef %c) {
entry:
  %copy = alloca [200 x i8], align 8
  call void @llvm.memcpy(ptr %copy, ptr %from, i64 200, i1 false)
  call void @llvm.memmove(ptr %to, ptr %from, i64 200, i1 false)
  call void @take(ptr %copy)
  ret void
}

; expect: unproved
define void @src_overlap_with_memcpy(ptr %to, ptr %from, i1 noundef %c) {
entry:
  %copy = alloca [200 x i8], align 8
  call void @llvm.memcpy(ptr %copy, ptr %from, i64 200, i1 false)
  call void @llvm.memcpy(ptr %to, ptr %copy, i64 200, i1 false)
  call void @take(ptr %copy)
  ret void
}
define void @tgt_overlap_with_memcpy(ptr %to, ptr %from, i1 noundef %c) {
entry:
  %copy = alloca [200 x i8], align 8
  call void @llvm.memcpy(ptr %copy, ptr %from, i64 200, i1 false)
  call void @llvm.memcpy(ptr %to, ptr %from, i64 200, i1 false)
  call void @take(ptr %copy)
  ret void
}

; expect: valid method=align
define void @src_part(ptr noalias %to, ptr %from, i1 noundef %c) {
entry:
  %copy = alloca [200 x i8], align 8
  call void @llvm.memcpy(ptr %copy, ptr %from, i64 200, i1 false)
  %part = getelementptr i8, ptr %copy, i64 4
  %same = getelementptr i8, ptr %from, i64 4
  call void @llvm.memcpy(ptr %to, ptr %part, i64 196, i1 false)
  call void @take(ptr %copy)
  ret void
}
define void @tgt_part(ptr noalias %to, ptr %from, i1 noundef %c) {
entry:
  %copy = alloca [200 x i8], align 8
  call void @llvm.memcpy(ptr %copy, ptr %from, i64 200, i1 false)
  %part = getelementptr i8, ptr %copy, i64 4
  %same = getelementptr i8, ptr %from, i64 4
  call void @llvm.memcpy(ptr %to, ptr %same, i64 196, i1 false)
  call void @take(ptr %copy)
  ret void
}

; expect: unproved
define void @src_another_part(ptr noalias %to, ptr %from, i1 noundef %c) {
entry:
  %copy = alloca [200 x i8], align 8
  call void @llvm.memcpy(ptr %copy, ptr %from, i64 200, i1 false)
  %part = getelementptr i8, ptr %copy, i64 4
  %same = getelementptr i8, ptr %from, i64 4
  call void @llvm.memcpy(ptr %to, ptr %part, i64 196, i1 false)
  call void @take(ptr %copy)
  ret void
}
define void @tgt_another_part(ptr noalias %to, ptr %from, i1 noundef %c) {
entry:
  %copy = alloca [200 x i8], align 8
  call void @llvm.memcpy(ptr %copy, ptr %from, i64 200, i1 false)
  %part = getelementptr i8, ptr %copy, i64 4
  %same = getelementptr i8, ptr %from, i64 4
  call void @llvm.memcpy(ptr %to, ptr %from, i64 196, i1 false)
  call void @take(ptr %copy)
  ret void
}

; expect: unproved
define void @src_more_aligned(ptr noalias %to, ptr %from, i1 noundef %c) {
entry:
  %copy = alloca [200 x i8], align 8
  call void @llvm.memcpy(ptr %copy, ptr align 8 %from, i64 200, i1 false)
  %part = getelementptr i8, ptr %copy, i64 4
  %same = getelementptr i8, ptr %from, i64 4
  call void @llvm.memcpy(ptr %to, ptr %part, i64 196, i1 false)
  call void @take(ptr %copy)
  ret void
}
define void @tgt_more_aligned(ptr noalias %to, ptr %from, i1 noundef %c) {
entry:
  %copy = alloca [200 x i8], align 8
  call void @llvm.memcpy(ptr %copy, ptr align 8 %from, i64 200, i1 false)
  %part = getelementptr i8, ptr %copy, i64 4
  %same = getelementptr i8, ptr %from, i64 4
  call void @llvm.memcpy(ptr %to, ptr align 8 %same, i64 196, i1 false)
  call void @take(ptr %copy)
  ret void
}

; expect: unproved
define void @src_more_than_was_copied(ptr noalias %to, ptr %from, i1 noundef %c) {
entry:
  %copy = alloca [200 x i8], align 8
  call void @llvm.memcpy(ptr %copy, ptr %from, i64 199, i1 false)
  call void @llvm.memcpy(ptr %to, ptr %copy, i64 200, i1 false)
  call void @take(ptr %copy)
  ret void
}
define void @tgt_more_than_was_copied(ptr noalias %to, ptr %from, i1 noundef %c) {
entry:
  %copy = alloca [200 x i8], align 8
  call void @llvm.memcpy(ptr %copy, ptr %from, i64 199, i1 false)
  call void @llvm.memcpy(ptr %to, ptr %from, i64 200, i1 false)
  call void @take(ptr %copy)
  ret void
}

; expect: valid method=align
define void @src_filled(ptr noalias %to, ptr %from, i1 noundef %c) {
entry:
  %copy = alloca [200 x i8], align 8
  call void @llvm.memset(ptr %copy, i8 7, i64 200, i1 false)
  call void @llvm.memcpy(ptr %to, ptr %copy, i64 200, i1 false)
  call void @take(ptr %copy)
  ret void
}
define void @tgt_filled(ptr noalias %to, ptr %from, i1 noundef %c) {
entry:
  %copy = alloca [200 x i8], align 8
  call void @llvm.memset(ptr %copy, i8 7, i64 200, i1 false)
  call void @llvm.memset(ptr %to, i8 7, i64 200, i1 false)
  call void @take(ptr %copy)
  ret void
}

; expect: unproved
define void @src_filled_with_another(ptr noalias %to, ptr %from, i1 noundef %c) {
entry:
  %copy = alloca [200 x i8], align 8
  call void @llvm.memset(ptr %copy, i8 7, i64 200, i1 false)
  call void @llvm.memcpy(ptr %to, ptr %copy, i64 200, i1 false)
  call void @take(ptr %copy)
  ret void
}
define void @tgt_filled_with_another(ptr noalias %to, ptr %from, i1 noundef %c) {
entry:
  %copy = alloca [200 x i8], align 8
  call void @llvm.memset(ptr %copy, i8 7, i64 200, i1 false)
  call void @llvm.memset(ptr %to, i8 8, i64 200, i1 false)
  call void @take(ptr %copy)
  ret void
}

; expect: valid method=align
define void @src_passed(ptr %from, ptr %other) {
  %copy = alloca [200 x i8], align 8
  call void @llvm.memcpy(ptr %copy, ptr align 8 %from, i64 200, i1 false)
  call void @take_copy(ptr byval([200 x i8]) align 8 %copy)
  ret void
}
define void @tgt_passed(ptr %from, ptr %other) {
  %copy = alloca [200 x i8], align 8
  call void @llvm.memcpy(ptr %copy, ptr align 8 %from, i64 200, i1 false)
  call void @take_copy(ptr byval([200 x i8]) align 8 %from)
  ret void
}

; expect: unproved
define void @src_passed_after_a_store(ptr %from, ptr %other) {
  %copy = alloca [200 x i8], align 8
  call void @llvm.memcpy(ptr %copy, ptr align 8 %from, i64 200, i1 false)
  store i8 1, ptr %other
  call void @take_copy(ptr byval([200 x i8]) align 8 %copy)
  ret void
}
define void @tgt_passed_after_a_store(ptr %from, ptr %other) {
  %copy = alloca [200 x i8], align 8
  call void @llvm.memcpy(ptr %copy, ptr align 8 %from, i64 200, i1 false)
  store i8 1, ptr %other
  call void @take_copy(ptr byval([200 x i8]) align 8 %from)
  ret void
}

; expect: unproved
define void @src_passed_less_aligned(ptr %from, ptr %other) {
  %copy = alloca [200 x i8], align 8
  call void @llvm.memcpy(ptr %copy, ptr align 4 %from, i64 200, i1 false)
  call void @take_copy(ptr byval([200 x i8]) align 8 %copy)
  ret void
}
define void @tgt_passed_less_aligned(ptr %from, ptr %other) {
  %copy = alloca [200 x i8], align 8
  call void @llvm.memcpy(ptr %copy, ptr align 4 %from, i64 200, i1 false)
  call void @take_copy(ptr byval([200 x i8]) align 8 %from)
  ret void
}

; expect: unproved
define void @src_passed_by_address(ptr %from, ptr %other) {
  %copy = alloca [200 x i8], align 8
  call void @llvm.memcpy(ptr %copy, ptr align 8 %from, i64 200, i1 false)
  call void @take(ptr align 8 %copy)
  ret void
}
define void @tgt_passed_by_address(ptr %from, ptr %other) {
  %copy = alloca [200 x i8], align 8
  call void @llvm.memcpy(ptr %copy, ptr align 8 %from, i64 200, i1 false)
  call void @take(ptr align 8 %from)
  ret void
}

; expect: valid method=align
define void @src_own_byval(ptr byval([200 x i8]) align 8 %from, ptr %other) {
  %copy = alloca [200 x i8], align 8
  call void @llvm.memcpy(ptr %copy, ptr align 8 %from, i64 200, i1 false)
  store i8 1, ptr %other
  call void @anything()
  call void @take_copy(ptr byval([200 x i8]) align 8 %copy)
  ret void
}
define void @tgt_own_byval(ptr byval([200 x i8]) align 8 %from, ptr %other) {
  %copy = alloca [200 x i8], align 8
  call void @llvm.memcpy(ptr %copy, ptr align 8 %from, i64 200, i1 false)
  store i8 1, ptr %other
  call void @anything()
  call void @take_copy(ptr byval([200 x i8]) align 8 %from)
  ret void
}

; expect: unproved
define void @src_own_byval_escapes(ptr byval([200 x i8]) align 8 %from, ptr %other) {
  %copy = alloca [200 x i8], align 8
  call void @llvm.memcpy(ptr %copy, ptr align 8 %from, i64 200, i1 false)
  call void @take(ptr %from)
  call void @anything()
  call void @take_copy(ptr byval([200 x i8]) align 8 %copy)
  ret void
}
define void @tgt_own_byval_escapes(ptr byval([200 x i8]) align 8 %from, ptr %other) {
  %copy = alloca [200 x i8], align 8
  call void @llvm.memcpy(ptr %copy, ptr align 8 %from, i64 200, i1 false)
  call void @take(ptr %from)
  call void @anything()
  call void @take_copy(ptr byval([200 x i8]) align 8 %from)
  ret void
}
