; Limits that depend on which argument a pointer is based on.

declare void @take(ptr)

; expect: invalid
define void @src_errno_by_argument(ptr %p) memory(write) {
  store i8 0, ptr %p
  ret void
}
define void @tgt_errno_by_argument(ptr %p) memory(errnomem: write) {
  store i8 0, ptr %p
  ret void
}

; expect: valid vacuous
define void @src_errno_is_no_argument(ptr %p) memory(errnomem: write) {
  store i8 0, ptr %p
  ret void
}
define void @tgt_errno_is_no_argument(ptr %p) {
  ret void
}

; With an undef condition the source may store through %q, which is undefined.
; expect: valid
define void @src_undef_origin(ptr %p, ptr readonly %q, i1 %c, i8 %x) {
  %s = select i1 %c, ptr %p, ptr %q
  store i8 %x, ptr %s
  ret void
}
define void @tgt_undef_origin(ptr %p, ptr readonly %q, i1 %c, i8 %x) {
  br i1 %c, label %yes, label %no
yes:
  store i8 %x, ptr %p
  ret void
no:
  unreachable
}

; expect: unknown "dead_on_return"
define void @src_dead_alias(ptr dead_on_return %p, ptr %q) {
  store i8 0, ptr %p
  store i8 1, ptr %q
  ret void
}
define void @tgt_dead_alias(ptr dead_on_return %p, ptr %q) {
  store i8 1, ptr %q
  store i8 0, ptr %p
  ret void
}

; expect: invalid "poison"
define void @src_copy_of_unwritten(ptr %p) {
  call void @take(ptr byval(i8) %p)
  ret void
}
define void @tgt_copy_of_unwritten(ptr writeonly %p) {
  call void @take(ptr byval(i8) %p)
  ret void
}

; expect: invalid
define void @src_poison_origin(ptr %p) {
  call void @take(ptr nonnull %p)
  ret void
}
define void @tgt_poison_origin(ptr readnone %p) {
  call void @take(ptr nonnull %p)
  ret void
}

@k = constant [2 x i8] c"\01\02"

; expect: valid
define i8 @src_constant_named_once(ptr %p) {
  %same = icmp eq ptr %p, @k
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_constant_named_once(ptr %p) {
  %v = load i8, ptr %p
  ret i8 %v
}

; expect: valid
define i8 @src_dereferenced_on_entry(ptr %p) {
  %v = load i8, ptr %p
  call void @take(ptr %p)
  ret i8 %v
}
define i8 @tgt_dereferenced_on_entry(ptr dereferenceable(1) %p) {
  %v = load i8, ptr %p
  call void @take(ptr %p)
  ret i8 %v
}

; expect: invalid
define i8 @src_not_dereferenceable_for_ever(ptr %p) {
  %v = load i8, ptr %p
  call void @take(ptr %p)
  ret i8 %v
}
define i8 @tgt_not_dereferenceable_for_ever(ptr dereferenceable(1) %p) {
  %v = load i8, ptr %p
  call void @take(ptr %p)
  %late = load i8, ptr %p
  ret i8 %v
}

@g = global i8 0

; expect: invalid "poison"
define i8 @src_invariant_unwritten() {
  %v = load i8, ptr @g, !invariant.load !{}
  ret i8 %v
}
define i8 @tgt_invariant_unwritten() memory(write) {
  %v = load i8, ptr @g, !invariant.load !{}
  ret i8 %v
}

; expect: valid
define void @src_nofree_inherited(ptr %p) nofree {
  call void @take(ptr %p)
  ret void
}
define void @tgt_nofree_inherited(ptr %p) nofree {
  call void @take(ptr nofree %p)
  ret void
}

; expect: unknown "other lifetimes"
define void @src_written_alive() {
  %a = alloca i8
  call void @take(ptr %a) nounwind memory(argmem: write)
  call void @llvm.lifetime.end.p0(ptr %a)
  ret void
}
define void @tgt_written_alive() {
  %a = alloca i8
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @take(ptr %a) nounwind memory(argmem: write)
  ret void
}

; expect: invalid
define void @src_moved_within(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 2, i1 false)
  ret void
}
define void @tgt_moved_within(ptr noalias %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 2, i1 false)
  ret void
}

; expect: invalid "makes a promise"
define void @src_stored_back(ptr initializes((0, 1)) %p) {
  %v = load i8, ptr %p
  store i8 %v, ptr %p
  ret void
}
define void @tgt_stored_back(ptr initializes((0, 1)) %p) {
  ret void
}

; expect: invalid "poison"
define i8 @src_copy_unwritten(ptr byval(i8) %p) {
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_copy_unwritten(ptr byval(i8) initializes((0, 1)) %p) {
  %v = load i8, ptr %p
  ret i8 %v
}

; expect: invalid "undefined"
define void @src_not_yet_alive(i1 %c) {
  %a = alloca i8
  br i1 %c, label %start, label %end
start:
  call void @llvm.lifetime.start.p0(ptr %a)
  br label %end
end:
  store i8 0, ptr %a
  ret void
}
define void @tgt_not_yet_alive(i1 %c) {
  %a = alloca i8
  store i8 1, ptr %a
  br i1 %c, label %start, label %end
start:
  call void @llvm.lifetime.start.p0(ptr %a)
  br label %end
end:
  store i8 0, ptr %a
  ret void
}

; expect: unproved
define void @src_blind_callee() {
  %a = alloca i8
  tail call void @take(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  ret void
}
define void @tgt_blind_callee() {
  %a = alloca i8
  tail call void @take(ptr %a) nounwind willreturn memory(errnomem: write)
  call void @llvm.lifetime.start.p0(ptr %a)
  ret void
}

; Only bytes of two pointers would tell, wherever the store is and however its address is made.
; expect: valid method=align
define void @src_stored_back_on_one_path(ptr %s, i1 noundef %c) {
  %from = getelementptr i8, ptr %s, i64 8
  %v = load ptr, ptr %from
  br i1 %c, label %back, label %end
back:
  %to = getelementptr i8, ptr %s, i64 8
  store ptr %v, ptr %to
  br label %end
end:
  ret void
}
define void @tgt_stored_back_on_one_path(ptr %s, i1 noundef %c) {
  ret void
}

; expect: unknown "some bytes"
define void @src_struct_copied_by_fields(ptr noalias %to, ptr noalias %from) {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 12, i1 false)
  ret void
}
define void @tgt_struct_copied_by_fields(ptr noalias %to, ptr noalias %from) {
  %from.last = getelementptr i8, ptr %from, i64 8
  %to.last = getelementptr i8, ptr %to, i64 8
  %last = load float, ptr %from.last, align 1
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 8, i1 false)
  store float %last, ptr %to.last, align 1
  ret void
}
