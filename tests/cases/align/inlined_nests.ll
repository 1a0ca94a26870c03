; Callees that are inlined within others. The twins promise more.

@kept = global ptr null
declare void @use(i8)

define internal void @copy(ptr %to, ptr %from) {
  %v = load i8, ptr %from
  store i8 %v, ptr %to
  ret void
}
define internal void @straight(ptr noalias %to, ptr %from) {
  call void @copy(ptr %to, ptr %from)
  ret void
}
define internal void @onto_itself(ptr noalias %to, ptr %from) {
  call void @copy(ptr %to, ptr %to)
  ret void
}
define internal void @from_kept(ptr %to) {
  %from = load ptr, ptr @kept
  %v = load i8, ptr %from
  store i8 %v, ptr %to
  ret void
}
define internal void @kept_outside(ptr noalias %to, ptr %from) {
  store ptr %to, ptr @kept
  call void @from_kept(ptr %to)
  ret void
}
define internal void @keep_and_copy(ptr %to) {
  store ptr %to, ptr @kept
  call void @from_kept(ptr %to)
  ret void
}
define internal void @kept_inside(ptr noalias %to, ptr %from) {
  call void @keep_and_copy(ptr %to)
  ret void
}
define internal void @never_kept(ptr noalias %to, ptr %from) {
  call void @from_kept(ptr %to)
  ret void
}

; expect: valid
define void @src_outer_scope(ptr %a, ptr %b) {
  call void @straight(ptr %a, ptr %b)
  ret void
}
define void @tgt_outer_scope(ptr %a, ptr %b) {
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %v = load i8, ptr %b, !noalias !2
  store i8 %v, ptr %a, !alias.scope !2
  ret void
}

; expect: unproved
define void @src_passed_twice(ptr %a, ptr %b) {
  call void @onto_itself(ptr %a, ptr %b)
  ret void
}
define void @tgt_passed_twice(ptr %a, ptr %b) {
  call void @llvm.experimental.noalias.scope.decl(metadata !5)
  %v = load i8, ptr %a, !noalias !5
  store i8 %v, ptr %a, !alias.scope !5
  ret void
}

; expect: valid
define void @src_never_kept(ptr %a, ptr %b) {
  call void @never_kept(ptr %a, ptr %b)
  ret void
}
define void @tgt_never_kept(ptr %a, ptr %b) {
  call void @llvm.experimental.noalias.scope.decl(metadata !8)
  %from = load ptr, ptr @kept
  %v = load i8, ptr %from, !noalias !8
  store i8 %v, ptr %a, !alias.scope !8
  ret void
}

; expect: unproved
define void @src_kept_outside(ptr %a, ptr %b) {
  call void @kept_outside(ptr %a, ptr %b)
  ret void
}
define void @tgt_kept_outside(ptr %a, ptr %b) {
  call void @llvm.experimental.noalias.scope.decl(metadata !11)
  store ptr %a, ptr @kept
  %from = load ptr, ptr @kept
  %v = load i8, ptr %from, !noalias !11
  store i8 %v, ptr %a, !alias.scope !11
  ret void
}

; expect: unproved
define void @src_kept_inside(ptr %a, ptr %b) {
  call void @kept_inside(ptr %a, ptr %b)
  ret void
}
define void @tgt_kept_inside(ptr %a, ptr %b) {
  call void @llvm.experimental.noalias.scope.decl(metadata !14)
  store ptr %a, ptr @kept
  %from = load ptr, ptr @kept
  %v = load i8, ptr %from, !noalias !14
  store i8 %v, ptr %a, !alias.scope !14
  ret void
}

define internal i8 @apply(ptr nonnull noundef %f, i8 %x) {
  %r = call i8 %f(i8 %x)
  ret i8 %r
}
define internal i8 @double(i8 %x) {
  %r = add i8 %x, %x
  ret i8 %r
}
define weak i8 @replaceable(i8 %x) {
  %r = add i8 %x, %x
  ret i8 %r
}

; expect: valid
define i8 @src_callback(i8 noundef %x) {
  %r = call i8 @apply(ptr @double, i8 %x)
  ret i8 %r
}
define i8 @tgt_callback(i8 noundef %x) {
  %r = shl i8 %x, 1
  ret i8 %r
}

; expect: unproved
define i8 @src_wrong_callback(i8 noundef %x) {
  %r = call i8 @apply(ptr @double, i8 %x)
  ret i8 %r
}
define i8 @tgt_wrong_callback(i8 noundef %x) {
  %r = shl i8 %x, 2
  ret i8 %r
}

; expect: unproved
define i8 @src_weak_callback(i8 noundef %x) {
  %r = call i8 @apply(ptr @replaceable, i8 %x)
  ret i8 %r
}
define i8 @tgt_weak_callback(i8 noundef %x) {
  %r = shl i8 %x, 1
  ret i8 %r
}

; expect: valid
define void @src_listed_callee() {
  call void @use(i8 1)
  ret void
}
define void @tgt_listed_callee() {
  call void @use(i8 1), !callees !{ptr @use}
  ret void
}

; expect: unproved
define void @src_unlisted_callee() {
  call void @use(i8 1)
  ret void
}
define void @tgt_unlisted_callee() {
  call void @use(i8 1), !callees !{ptr @double}
  ret void
}

declare void @lookup()
define internal ptr @clears(ptr %p) {
  store i8 0, ptr %p
  ret ptr null
}
define internal ptr @clears_and_keeps(ptr %p) {
  %none = call ptr @clears(ptr %p)
  store ptr %p, ptr @kept
  ret ptr null
}
define linkonce_odr ptr @clears_for_now(ptr %p) {
  store i8 0, ptr %p
  ret ptr null
}

define internal void @not_kept_by_helper(ptr noalias %to) {
  %back = call ptr @clears(ptr %to)
  call void @lookup()
  store i8 1, ptr %to
  ret void
}

; expect: valid
define void @src.not_kept_by_helper(ptr %a) {
  call void @not_kept_by_helper(ptr %a)
  ret void
}
define void @tgt.not_kept_by_helper(ptr %a) {
  call void @llvm.experimental.noalias.scope.decl(metadata !17)
  store i8 0, ptr %a, !alias.scope !17
  call void @lookup(), !noalias !17
  store i8 1, ptr %a, !alias.scope !17
  ret void
}

define internal void @kept_by_helper(ptr noalias %to) {
  %back = call ptr @clears_and_keeps(ptr %to)
  call void @lookup()
  store i8 1, ptr %to
  ret void
}

; expect: unproved
define void @src.kept_by_helper(ptr %a) {
  call void @kept_by_helper(ptr %a)
  ret void
}
define void @tgt.kept_by_helper(ptr %a) {
  call void @llvm.experimental.noalias.scope.decl(metadata !20)
  store i8 0, ptr %a, !alias.scope !20
  store ptr %a, ptr @kept
  call void @lookup(), !noalias !20
  store i8 1, ptr %a, !alias.scope !20
  ret void
}

define internal void @kept_by_another_copy(ptr noalias %to) {
  %back = call ptr @clears_for_now(ptr %to)
  call void @lookup()
  store i8 1, ptr %to
  ret void
}

; expect: unproved
define void @src.kept_by_another_copy(ptr %a) {
  call void @kept_by_another_copy(ptr %a)
  ret void
}
define void @tgt.kept_by_another_copy(ptr %a) {
  call void @llvm.experimental.noalias.scope.decl(metadata !23)
  %back = call ptr @clears_for_now(ptr %a)
  call void @lookup(), !noalias !23
  store i8 1, ptr %a, !alias.scope !23
  ret void
}

define internal i8 @of_a_pointer(ptr %x) {
  ret i8 0
}
define internal i8 @pass_pointer(ptr nonnull noundef %f, ptr %p) {
  %r = call i8 %f(ptr %p)
  ret i8 %r
}
define internal i8 @of_a_copy(ptr byval(i8) align 1 %copy) {
  store i8 0, ptr %copy
  ret i8 0
}

; expect: unproved
define i8 @src.callback_of_another_type(i8 noundef %x) {
  %r = call i8 @apply(ptr @of_a_pointer, i8 %x)
  ret i8 %r
}
define i8 @tgt.callback_of_another_type(i8 noundef %x) {
  ret i8 0
}

; expect: unproved
define i8 @src.callback_that_wants_a_copy(ptr %p) {
  %r = call i8 @pass_pointer(ptr @of_a_copy, ptr %p)
  ret i8 %r
}
define i8 @tgt.callback_that_wants_a_copy(ptr %p) {
  ret i8 0
}

define internal void @own_arguments(ptr %list, ...) {
  call void @llvm.va_start.p0(ptr %list)
  ret void
}

; expect: valid
define i8 @src.into_a_variadic_caller(i8 noundef %x, ...) {
  %r = call i8 @double(i8 %x)
  ret i8 %r
}
define i8 @tgt.into_a_variadic_caller(i8 noundef %x, ...) {
  %r = shl i8 %x, 1
  ret i8 %r
}

; expect: unproved
define void @src.variadic_callee(ptr %list, ...) {
  call void (ptr, ...) @own_arguments(ptr %list)
  ret void
}
define void @tgt.variadic_callee(ptr %list, ...) {
  call void @llvm.va_start.p0(ptr %list)
  ret void
}

!0 = distinct !{!0, !"straight"}
!1 = distinct !{!1, !0, !"straight: %to"}
!2 = !{!1}
!3 = distinct !{!3, !"onto_itself"}
!4 = distinct !{!4, !3, !"onto_itself: %to"}
!5 = !{!4}
!6 = distinct !{!6, !"never_kept"}
!7 = distinct !{!7, !6, !"never_kept: %to"}
!8 = !{!7}
!9 = distinct !{!9, !"kept_outside"}
!10 = distinct !{!10, !9, !"kept_outside: %to"}
!11 = !{!10}
!12 = distinct !{!12, !"kept_inside"}
!13 = distinct !{!13, !12, !"kept_inside: %to"}
!14 = !{!13}
!15 = distinct !{!15, !"not_kept_by_helper"}
!16 = distinct !{!16, !15, !"not_kept_by_helper: %to"}
!17 = !{!16}
!18 = distinct !{!18, !"kept_by_helper"}
!19 = distinct !{!19, !18, !"kept_by_helper: %to"}
!20 = !{!19}
!21 = distinct !{!21, !"kept_by_another_copy"}
!22 = distinct !{!22, !21, !"kept_by_another_copy: %to"}
!23 = !{!22}
