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
