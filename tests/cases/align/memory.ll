; Accesses that alignment matches, each beside a twin that it must not.

declare void @take(ptr)
declare void @other()
declare ptr @remake(ptr)
declare noalias ptr @make()
!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = distinct !{!5}
!6 = distinct !{!6, !5}
!7 = !{!6}
!8 = !{i64 8}

; expect: valid method=align
define i32 @src_types_are_apart(ptr %p, ptr %q) {
  %a = load i32, ptr %p, !tbaa !3
  store float 1.0, ptr %q, !tbaa !4
  %b = load i32, ptr %p, !tbaa !3
  ret i32 %b
}
define i32 @tgt_types_are_apart(ptr %p, ptr %q) {
  %a = load i32, ptr %p, !tbaa !3
  store float 1.0, ptr %q, !tbaa !4
  ret i32 %a
}

; expect: unproved
define i32 @src_types_are_apart_or_alike(ptr %p, ptr %q) {
  %a = load i32, ptr %p, !tbaa !3
  store float 1.0, ptr %q, !tbaa !3
  %b = load i32, ptr %p, !tbaa !3
  ret i32 %b
}
define i32 @tgt_types_are_apart_or_alike(ptr %p, ptr %q) {
  %a = load i32, ptr %p, !tbaa !3
  store float 1.0, ptr %q, !tbaa !3
  ret i32 %a
}

; expect: unproved
define i32 @src_types_are_apart_in_the_target_alone(ptr %p, ptr %q) {
  %a = load i32, ptr %p, !tbaa !3
  store float 1.0, ptr %q
  %b = load i32, ptr %p, !tbaa !3
  ret i32 %b
}
define i32 @tgt_types_are_apart_in_the_target_alone(ptr %p, ptr %q) {
  %a = load i32, ptr %p, !tbaa !3
  store float 1.0, ptr %q, !tbaa !4
  ret i32 %a
}

; expect: valid method=align
define i32 @src_scopes_are_apart(ptr %p, ptr %q) {
  call void @llvm.experimental.noalias.scope.decl(metadata !7)
  %a = load i32, ptr %p, !alias.scope !7
  store i32 1, ptr %q, !noalias !7
  %b = load i32, ptr %p, !alias.scope !7
  ret i32 %b
}
define i32 @tgt_scopes_are_apart(ptr %p, ptr %q) {
  call void @llvm.experimental.noalias.scope.decl(metadata !7)
  %a = load i32, ptr %p, !alias.scope !7
  store i32 1, ptr %q, !noalias !7
  ret i32 %a
}

; expect: unproved
define i32 @src_scopes_are_apart_but_declared_again(ptr %p, ptr %q) {
  call void @llvm.experimental.noalias.scope.decl(metadata !7)
  %a = load i32, ptr %p, !alias.scope !7
  call void @llvm.experimental.noalias.scope.decl(metadata !7)
  store i32 1, ptr %q, !noalias !7
  call void @llvm.experimental.noalias.scope.decl(metadata !7)
  %b = load i32, ptr %p, !alias.scope !7
  ret i32 %b
}
define i32 @tgt_scopes_are_apart_but_declared_again(ptr %p, ptr %q) {
  call void @llvm.experimental.noalias.scope.decl(metadata !7)
  %a = load i32, ptr %p, !alias.scope !7
  call void @llvm.experimental.noalias.scope.decl(metadata !7)
  store i32 1, ptr %q, !noalias !7
  call void @llvm.experimental.noalias.scope.decl(metadata !7)
  ret i32 %a
}

; expect: valid method=align
define i32 @src_local_escapes_later(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  call void @other()
  %r = load i32, ptr %a
  call void @take(ptr %a)
  ret i32 %r
}
define i32 @tgt_local_escapes_later(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  call void @other()
  %r = load i32, ptr %a
  call void @take(ptr %a)
  ret i32 %x
}

; expect: unproved
define i32 @src_local_escapes_later_and_earlier(i32 %x) {
  %a = alloca i32
  call void @take(ptr %a)
  store i32 %x, ptr %a
  call void @other()
  %r = load i32, ptr %a
  call void @take(ptr %a)
  ret i32 %r
}
define i32 @tgt_local_escapes_later_and_earlier(i32 %x) {
  %a = alloca i32
  call void @take(ptr %a)
  store i32 %x, ptr %a
  call void @other()
  %r = load i32, ptr %a
  call void @take(ptr %a)
  ret i32 %x
}

; expect: valid method=align
define i32 @src_new_object(ptr %p, i32 %x) {
  %a = call ptr @make()
  store i32 %x, ptr %a
  %q = load ptr, ptr %p
  store i32 0, ptr %q
  %r = load i32, ptr %a
  ret i32 %r
}
define i32 @tgt_new_object(ptr %p, i32 %x) {
  %a = call ptr @make()
  store i32 %x, ptr %a
  %q = load ptr, ptr %p
  store i32 0, ptr %q
  %r = load i32, ptr %a
  ret i32 %x
}

; expect: unproved
define i32 @src_new_object_that_has_escaped(ptr %p, i32 %x) {
  %a = call ptr @make()
  call void @take(ptr %a)
  store i32 %x, ptr %a
  %q = load ptr, ptr %p
  store i32 0, ptr %q
  %r = load i32, ptr %a
  ret i32 %r
}
define i32 @tgt_new_object_that_has_escaped(ptr %p, i32 %x) {
  %a = call ptr @make()
  call void @take(ptr %a)
  store i32 %x, ptr %a
  %q = load ptr, ptr %p
  store i32 0, ptr %q
  %r = load i32, ptr %a
  ret i32 %x
}

; expect: valid method=align
define void @src_store_is_repeated(ptr %p, i1 noundef %c) {
e:
  store i32 7, ptr %p
  br i1 %c, label %t, label %f
t:
  store i32 8, ptr %p
  br label %f
f:
  ret void
}
define void @tgt_store_is_repeated(ptr %p, i1 noundef %c) {
e:
  store i32 7, ptr %p
  %v = select i1 %c, i32 8, i32 7
  store i32 %v, ptr %p
  ret void
}

; expect: unproved
define void @src_store_is_repeated_with_another_value(ptr %p, i1 noundef %c) {
e:
  store i32 7, ptr %p
  br i1 %c, label %t, label %f
t:
  store i32 8, ptr %p
  br label %f
f:
  ret void
}
define void @tgt_store_is_repeated_with_another_value(ptr %p, i1 noundef %c) {
e:
  store i32 7, ptr %p
  %v = select i1 %c, i32 8, i32 6
  store i32 %v, ptr %p
  ret void
}

; expect: unproved
define void @src_store_is_repeated_past_a_call(ptr %p, i1 noundef %c) {
e:
  store i32 7, ptr %p
  call void @other()
  br i1 %c, label %t, label %f
t:
  store i32 8, ptr %p
  br label %f
f:
  ret void
}
define void @tgt_store_is_repeated_past_a_call(ptr %p, i1 noundef %c) {
e:
  store i32 7, ptr %p
  call void @other()
  %v = select i1 %c, i32 8, i32 7
  store i32 %v, ptr %p
  ret void
}

; expect: valid method=align
define i32 @src_copy_is_promoted(ptr %p) {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 4, i1 false)
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_copy_is_promoted(ptr %p) {
  %v = load i32, ptr %p, align 1
  ret i32 %v
}

; expect: unproved
define i32 @src_copy_is_promoted_and_aligned(ptr %p) {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 4, i1 false)
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_copy_is_promoted_and_aligned(ptr %p) {
  %v = load i32, ptr %p, align 4
  ret i32 %v
}

; expect: unproved
define i32 @src_copy_gains_nonnull(ptr %p) null_pointer_is_valid {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 4, i1 false)
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_copy_gains_nonnull(ptr %p) null_pointer_is_valid {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr nonnull %p, i64 4, i1 false)
  %v = load i32, ptr %a
  ret i32 %v
}

; expect: unproved
define i32 @src_copy_gains_writable(ptr %p) null_pointer_is_valid {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 4, i1 false)
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_copy_gains_writable(ptr %p) null_pointer_is_valid {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr writable dereferenceable(4) %p, i64 4, i1 false)
  %v = load i32, ptr %a
  ret i32 %v
}

; expect: unproved
define i32 @src_copy_gains_a_type(ptr %p) null_pointer_is_valid {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 4, i1 false)
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_copy_gains_a_type(ptr %p) null_pointer_is_valid {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 4, i1 false), !tbaa !3
  %v = load i32, ptr %a
  ret i32 %v
}

; expect: unproved
define i32 @src_copy_gains_an_aligned_marker(ptr %p) null_pointer_is_valid {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 4, i1 false)
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_copy_gains_an_aligned_marker(ptr %p) null_pointer_is_valid {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr noundef align 64 %a)
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 4, i1 false)
  %v = load i32, ptr %a
  ret i32 %v
}

; expect: unproved
define i32 @src_copy_gains_a_long_marker(ptr %p) null_pointer_is_valid {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 4, i1 false)
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_copy_gains_a_long_marker(ptr %p) null_pointer_is_valid {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr dereferenceable(64) %a)
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 4, i1 false)
  %v = load i32, ptr %a
  ret i32 %v
}

; expect: valid method=align
define ptr @src_dereferenceable_load(ptr %p, ptr noundef %x) {
  %a = load ptr, ptr %p, !dereferenceable !8
  store ptr %x, ptr %p
  %b = load ptr, ptr %p
  ret ptr %a
}
define ptr @tgt_dereferenceable_load(ptr %p, ptr noundef %x) {
  %a = load ptr, ptr %p, !dereferenceable !8
  store ptr %x, ptr %p
  %b = load ptr, ptr %p
  %c = add i8 0, 0
  ret ptr %a
}

; expect: unproved
define ptr @src_dereferenceable_load_of_another_value(ptr %p, ptr noundef %x) {
  %a = load ptr, ptr %p, !dereferenceable !8
  store ptr %x, ptr %p
  %b = load ptr, ptr %p
  ret ptr %a
}
define ptr @tgt_dereferenceable_load_of_another_value(ptr %p, ptr noundef %x) {
  %a = load ptr, ptr %p, !dereferenceable !8
  store ptr %x, ptr %p
  %b = load ptr, ptr %p, !dereferenceable !8
  %c = add i8 0, 0
  ret ptr %a
}

; expect: unproved
define ptr @src_same_address_after_a_release(ptr %q) {
  %a = load i32, ptr %q
  %p = call ptr @remake(ptr %q)
  %v = load i32, ptr %p
  %c = icmp eq ptr %p, %q
  call void @llvm.assume(i1 %c)
  ret ptr %p
}
define ptr @tgt_same_address_after_a_release(ptr %q) {
  %a = load i32, ptr %q
  %p = call ptr @remake(ptr %q)
  %v = load i32, ptr %p
  %c = icmp eq ptr %p, %q
  call void @llvm.assume(i1 %c)
  ret ptr %q
}

; The first stores agree on one path and are overwritten on another, but differ on the third.
; expect: invalid
define void @src_settled_on_one_of_three(ptr noundef %p, i8 noundef range(i8 1, 4) %x) {
  store i8 %x, ptr %p
  switch i8 %x, label %never [i8 1, label %a i8 3, label %c i8 2, label %b]
c:
  store i8 0, ptr %p
  br label %end
b:
  br label %end
a:
  br label %end
never:
  unreachable
end:
  ret void
}
define void @tgt_settled_on_one_of_three(ptr noundef %p, i8 noundef range(i8 1, 4) %x) {
  store i8 1, ptr %p
  switch i8 %x, label %never [i8 1, label %a i8 3, label %c i8 2, label %b]
c:
  store i8 0, ptr %p
  br label %end
b:
  br label %end
a:
  br label %end
never:
  unreachable
end:
  ret void
}

; The addresses are equal, but only the target exposes %p.
; expect: unproved
define i64 @src_exposes_an_equal_pointer(ptr captures(address) %p, ptr %q, i1 %c) {
  %e = icmp eq ptr %p, %q
  %s = select i1 %c, ptr %p, ptr %q
  call void @llvm.assume(i1 %e)
  store i8 0, ptr %q
  %n = ptrtoint ptr %s to i64
  ret i64 %n
}
define i64 @tgt_exposes_an_equal_pointer(ptr captures(address) %p, ptr %q, i1 %c) {
  %e = icmp eq ptr %p, %q
  call void @llvm.assume(i1 %e)
  store i8 0, ptr %q
  %n = ptrtoint ptr %p to i64
  ret i64 %n
}

; To store the number back gives the bytes a provenance that the pointer did not have.
; expect: unproved
define void @src_number_over_a_step_from_null(ptr %p, i64 noundef %n) {
  %q = getelementptr i8, ptr null, i64 %n
  store ptr %q, ptr %p
  %v = load i64, ptr %p
  store i64 %v, ptr %p
  ret void
}
define void @tgt_number_over_a_step_from_null(ptr %p, i64 noundef %n) {
  %q = getelementptr i8, ptr null, i64 %n
  store ptr %q, ptr %p
  ret void
}

; expect: unproved
define void @src_number_over_a_copy_of_one(ptr noalias %p, ptr noalias %from, i64 noundef %n) {
  %q = getelementptr i8, ptr null, i64 %n
  store ptr %q, ptr %from
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %from, i64 8, i1 false)
  %v = load i64, ptr %p
  store i64 %v, ptr %p
  ret void
}
define void @tgt_number_over_a_copy_of_one(ptr noalias %p, ptr noalias %from, i64 noundef %n) {
  %q = getelementptr i8, ptr null, i64 %n
  store ptr %q, ptr %from
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %from, i64 8, i1 false)
  ret void
}

; expect: valid assumes=integer-provenance
define void @src_number_over_a_pointer(ptr %p, ptr noundef %q) {
  store ptr %q, ptr %p
  %v = load i64, ptr %p
  store i64 %v, ptr %p
  ret void
}
define void @tgt_number_over_a_pointer(ptr %p, ptr noundef %q) {
  store ptr %q, ptr %p
  ret void
}

; expect: unrefuted
define void @src_number_over_an_undef_pointer(ptr %p, ptr %q) {
  store ptr %q, ptr %p
  %v = load i8, ptr %p
  store i8 %v, ptr %p
  ret void
}
define void @tgt_number_over_an_undef_pointer(ptr %p, ptr %q) {
  store ptr %q, ptr %p
  ret void
}

; expect: valid method=align
define void @src_two_fields_in_one_store(ptr %to, ptr %p, i64 %both) {
  %a = alloca { ptr, i64 }
  store ptr %p, ptr %a
  %b = getelementptr inbounds i8, ptr %a, i64 8
  store i64 %both, ptr %b
  call void @llvm.memcpy(ptr align 8 %to, ptr align 8 %a, i64 16, i1 false), !tbaa.struct !{i64 0, i64 8, !900, i64 8, i64 4, !900, i64 12, i64 4, !900}
  ret void
}
define void @tgt_two_fields_in_one_store(ptr %to, ptr %p, i64 %both) {
  store ptr %p, ptr %to
  %b = getelementptr inbounds i8, ptr %to, i64 8
  store i64 %both, ptr %b, align 8
  ret void
}

; expect: unproved
define void @src_one_of_two_fields(ptr %to, ptr %p, i64 %both) {
  %a = alloca { ptr, i64 }
  store ptr %p, ptr %a
  %b = getelementptr inbounds i8, ptr %a, i64 8
  store i64 %both, ptr %b
  call void @llvm.memcpy(ptr align 8 %to, ptr align 8 %a, i64 16, i1 false), !tbaa.struct !{i64 0, i64 8, !900, i64 8, i64 4, !900, i64 12, i64 4, !900}
  ret void
}
define void @tgt_one_of_two_fields(ptr %to, ptr %p, i64 %both) {
  store ptr %p, ptr %to
  %b = getelementptr inbounds i8, ptr %to, i64 8
  %low = trunc i64 %both to i32
  store i32 %low, ptr %b
  ret void
}

!900 = !{!901, !901, i64 0}
!901 = !{!"any", !902}
!902 = !{!"root"}

declare ptr @allocate() nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite)
declare ptr @allocate_or_throw() nofree nosync willreturn memory(inaccessiblemem: readwrite)
declare ptr @allocate_and_read() nofree nosync nounwind willreturn memory(read, inaccessiblemem: readwrite)

; expect: valid method=align
define ptr @src.dead_across_allocation(ptr %p) {
  store i32 1, ptr %p
  %new = call ptr @allocate()
  store i32 2, ptr %p
  ret ptr %new
}
define ptr @tgt.dead_across_allocation(ptr %p) {
  %new = call ptr @allocate()
  store i32 2, ptr %p
  ret ptr %new
}

; expect: unproved
define ptr @src.seen_by_a_handler(ptr %p) {
  store i32 1, ptr %p
  %new = call ptr @allocate_or_throw()
  store i32 2, ptr %p
  ret ptr %new
}
define ptr @tgt.seen_by_a_handler(ptr %p) {
  %new = call ptr @allocate_or_throw()
  store i32 2, ptr %p
  ret ptr %new
}

; expect: unproved
define ptr @src.seen_by_the_allocator(ptr %p) {
  store i32 1, ptr %p
  %new = call ptr @allocate_and_read()
  store i32 2, ptr %p
  ret ptr %new
}
define ptr @tgt.seen_by_the_allocator(ptr %p) {
  %new = call ptr @allocate_and_read()
  store i32 2, ptr %p
  ret ptr %new
}

declare void @between_stores()

; expect: valid method=align
define { i32, ptr } @src.struct_loaded_whole(i32 %n, ptr %p, i1 noundef %c) {
entry:
  %pair = alloca { i32, ptr }, align 8
  %second = getelementptr inbounds i8, ptr %pair, i64 8
  store i32 %n, ptr %pair, align 8
  store ptr %p, ptr %second, align 8
  br label %loop
loop:
  call void @between_stores()
  br i1 %c, label %loop, label %end
end:
  %r = load { i32, ptr }, ptr %pair, align 8
  ret { i32, ptr } %r
}
define { i32, ptr } @tgt.struct_loaded_whole(i32 %n, ptr %p, i1 noundef %c) {
entry:
  br label %loop
loop:
  call void @between_stores()
  br i1 %c, label %loop, label %end
end:
  %half = insertvalue { i32, ptr } poison, i32 %n, 0
  %r = insertvalue { i32, ptr } %half, ptr %p, 1
  ret { i32, ptr } %r
}

; expect: unproved
define { i32, ptr } @src.struct_loaded_wrongly(i32 %n, ptr %p, i1 noundef %c) {
entry:
  %pair = alloca { i32, ptr }, align 8
  %second = getelementptr inbounds i8, ptr %pair, i64 8
  store i32 %n, ptr %pair, align 8
  store ptr %p, ptr %second, align 8
  br label %loop
loop:
  call void @between_stores()
  br i1 %c, label %loop, label %end
end:
  %r = load { i32, ptr }, ptr %pair, align 8
  ret { i32, ptr } %r
}
define { i32, ptr } @tgt.struct_loaded_wrongly(i32 %n, ptr %p, i1 noundef %c) {
entry:
  br label %loop
loop:
  call void @between_stores()
  br i1 %c, label %loop, label %end
end:
  %half = insertvalue { i32, ptr } poison, i32 %n, 0
  %r = insertvalue { i32, ptr } %half, ptr null, 1
  ret { i32, ptr } %r
}

; If %n is undef, the source still returns two equal members.
; expect: unproved
define { i8, i8 } @src.members_of_one_store(i8 %n) {
  %pair = alloca i16, align 2
  %wide = zext i8 %n to i16
  %both = mul i16 %wide, 257
  store i16 %both, ptr %pair, align 2
  call void @between_stores()
  %r = load { i8, i8 }, ptr %pair, align 1
  ret { i8, i8 } %r
}
define { i8, i8 } @tgt.members_of_one_store(i8 %n) {
  call void @between_stores()
  %half = insertvalue { i8, i8 } poison, i8 %n, 0
  %r = insertvalue { i8, i8 } %half, i8 %n, 1
  ret { i8, i8 } %r
}
