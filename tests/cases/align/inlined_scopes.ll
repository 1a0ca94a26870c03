; What `noalias` promises of one call of an inlined callee, as scopes. The twins promise more.

define internal void @copy(ptr noalias %to, ptr %from) {
  %v = load i8, ptr %from
  store i8 %v, ptr %to
  ret void
}

; expect: valid
define void @src_scoped(ptr %a, ptr %b) {
  call void @copy(ptr %a, ptr %b)
  ret void
}
define void @tgt_scoped(ptr %a, ptr %b) {
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %v = load i8, ptr %b, !noalias !2
  store i8 %v, ptr %a, !alias.scope !2
  ret void
}

; The promise ends with the call.
; expect: unproved
define void @src_scoped_after(ptr %a, ptr %b) {
  call void @copy(ptr %a, ptr %b)
  store i8 0, ptr %a
  ret void
}
define void @tgt_scoped_after(ptr %a, ptr %b) {
  call void @llvm.experimental.noalias.scope.decl(metadata !5)
  %v = load i8, ptr %b, !noalias !5
  store i8 %v, ptr %a, !alias.scope !5
  store i8 0, ptr %a, !noalias !5
  ret void
}

; expect: valid
define void @src_twice(ptr %a, ptr %b) {
  call void @copy(ptr %a, ptr %b)
  call void @copy(ptr %b, ptr %a)
  ret void
}
define void @tgt_twice(ptr %a, ptr %b) {
  call void @llvm.experimental.noalias.scope.decl(metadata !8)
  %v = load i8, ptr %b, !noalias !8
  store i8 %v, ptr %a, !alias.scope !8
  call void @llvm.experimental.noalias.scope.decl(metadata !11)
  %w = load i8, ptr %a, !noalias !11
  store i8 %w, ptr %b, !alias.scope !11
  ret void
}

; expect: unproved
define void @src_twice_in_one_scope(ptr %a, ptr %b) {
  call void @copy(ptr %a, ptr %b)
  call void @copy(ptr %b, ptr %a)
  ret void
}
define void @tgt_twice_in_one_scope(ptr %a, ptr %b) {
  call void @llvm.experimental.noalias.scope.decl(metadata !14)
  %v = load i8, ptr %b, !noalias !14
  store i8 %v, ptr %a, !alias.scope !14
  %w = load i8, ptr %a, !noalias !14
  store i8 %w, ptr %b, !alias.scope !14
  ret void
}

; expect: valid
define void @src_in_a_loop(ptr %a, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %i, 1
  %to = getelementptr i8, ptr %a, i64 %next
  %from = getelementptr i8, ptr %a, i64 %i
  call void @copy(ptr %to, ptr %from)
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
define void @tgt_in_a_loop(ptr %a, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %i, 1
  %to = getelementptr i8, ptr %a, i64 %next
  %from = getelementptr i8, ptr %a, i64 %i
  call void @llvm.experimental.noalias.scope.decl(metadata !17)
  %v = load i8, ptr %from, !noalias !17
  store i8 %v, ptr %to, !alias.scope !17
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; expect: unproved
define void @src_declared_before_the_loop(ptr %a, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %i, 1
  %to = getelementptr i8, ptr %a, i64 %next
  %from = getelementptr i8, ptr %a, i64 %i
  call void @copy(ptr %to, ptr %from)
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
define void @tgt_declared_before_the_loop(ptr %a, i64 noundef %n) {
entry:
  call void @llvm.experimental.noalias.scope.decl(metadata !20)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %i, 1
  %to = getelementptr i8, ptr %a, i64 %next
  %from = getelementptr i8, ptr %a, i64 %i
  %v = load i8, ptr %from, !noalias !20
  store i8 %v, ptr %to, !alias.scope !20
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define internal void @undeclared(ptr %to, ptr %from) {
  %v = load i8, ptr %from, !noalias !23
  store i8 %v, ptr %to, !alias.scope !23
  ret void
}

; expect: valid
define void @src_own_scope(ptr %a, ptr %b) {
  call void @undeclared(ptr %a, ptr %b)
  ret void
}
define void @tgt_own_scope(ptr %a, ptr %b) {
  %v = load i8, ptr %b, !noalias !26
  store i8 %v, ptr %a, !alias.scope !26
  ret void
}

; A callee's own scope holds for one call too.
; expect: unproved
define void @src_own_scope_in_a_loop(ptr %a, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %i, 1
  %to = getelementptr i8, ptr %a, i64 %next
  %from = getelementptr i8, ptr %a, i64 %i
  call void @undeclared(ptr %to, ptr %from)
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
define void @tgt_own_scope_in_a_loop(ptr %a, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %i, 1
  %to = getelementptr i8, ptr %a, i64 %next
  %from = getelementptr i8, ptr %a, i64 %i
  %v = load i8, ptr %from, !noalias !29
  store i8 %v, ptr %to, !alias.scope !29
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define internal void @captures_last(ptr noalias %a, ptr %b) {
  %q = load ptr, ptr %b
  store i8 1, ptr %q
  store ptr %a, ptr %b
  store i8 2, ptr %a
  ret void
}

define internal void @captures_first(ptr noalias %a, ptr %b) {
  store ptr %a, ptr %b
  %q = load ptr, ptr %b
  store i8 1, ptr %q
  store i8 2, ptr %a
  ret void
}

; expect: valid
define void @src_loaded_before_capture(ptr %a, ptr %b) {
  call void @captures_last(ptr %a, ptr %b)
  ret void
}
define void @tgt_loaded_before_capture(ptr %a, ptr %b) {
  call void @llvm.experimental.noalias.scope.decl(metadata !32)
  %q = load ptr, ptr %b, !noalias !32
  store i8 1, ptr %q, !noalias !32
  store ptr %a, ptr %b, !noalias !32
  store i8 2, ptr %a, !alias.scope !32
  ret void
}

; expect: valid
define void @src_loaded_after_capture(ptr %a, ptr %b) {
  call void @captures_first(ptr %a, ptr %b)
  ret void
}
define void @tgt_loaded_after_capture(ptr %a, ptr %b) {
  call void @llvm.experimental.noalias.scope.decl(metadata !35)
  store ptr %a, ptr %b, !noalias !35
  %q = load ptr, ptr %b, !noalias !35
  store i8 1, ptr %q
  store i8 2, ptr %a, !alias.scope !35
  ret void
}

; expect: unproved
define void @src_apart_after_capture(ptr %a, ptr %b) {
  call void @captures_first(ptr %a, ptr %b)
  ret void
}
define void @tgt_apart_after_capture(ptr %a, ptr %b) {
  call void @llvm.experimental.noalias.scope.decl(metadata !38)
  store ptr %a, ptr %b, !noalias !38
  %q = load ptr, ptr %b, !noalias !38
  store i8 1, ptr %q, !noalias !38
  store i8 2, ptr %a, !alias.scope !38
  ret void
}

define internal void @either(ptr noalias %a, i1 %c) {
  %local = alloca i8
  %p = select i1 %c, ptr %a, ptr %local
  store i8 1, ptr %p
  %v = load i8, ptr %local
  store i8 %v, ptr %a
  ret void
}

; expect: valid
define void @src_maybe_local(ptr %a, i1 %c) {
  call void @either(ptr %a, i1 %c)
  ret void
}
define void @tgt_maybe_local(ptr %a, i1 %c) {
  %local = alloca i8
  call void @llvm.experimental.noalias.scope.decl(metadata !41)
  %p = select i1 %c, ptr %a, ptr %local
  store i8 1, ptr %p
  %v = load i8, ptr %local, !noalias !41
  store i8 %v, ptr %a, !alias.scope !41
  ret void
}

; expect: unproved
define void @src_maybe_local_in_scope(ptr %a, i1 %c) {
  call void @either(ptr %a, i1 %c)
  ret void
}
define void @tgt_maybe_local_in_scope(ptr %a, i1 %c) {
  %local = alloca i8
  call void @llvm.experimental.noalias.scope.decl(metadata !44)
  %p = select i1 %c, ptr %a, ptr %local
  store i8 1, ptr %p, !alias.scope !44
  %v = load i8, ptr %local, !noalias !44
  store i8 %v, ptr %a, !alias.scope !44
  ret void
}

define internal void @clear(ptr %p) {
  store i8 0, ptr %p
  ret void
}

; The accesses of a callee have the scopes of its call.
; expect: valid
define void @src_inherited(ptr %a, ptr %b) {
  call void @clear(ptr %a), !alias.scope !47
  store i8 1, ptr %b, !noalias !47
  ret void
}
define void @tgt_inherited(ptr %a, ptr %b) {
  store i8 0, ptr %a, !alias.scope !47
  store i8 1, ptr %b, !noalias !47
  ret void
}

; expect: unproved
define void @src_not_inherited(ptr %a, ptr %b) {
  call void @clear(ptr %a)
  store i8 1, ptr %b, !noalias !47
  ret void
}
define void @tgt_not_inherited(ptr %a, ptr %b) {
  store i8 0, ptr %a, !alias.scope !47
  store i8 1, ptr %b, !noalias !47
  ret void
}

define internal void @clear_both(ptr %p, ptr %q) {
  store i8 0, ptr %p
  store i8 1, ptr %q
  ret void
}

; A call that excludes itself says nothing of two of its accesses.
; expect: unproved
define void @src_excludes_itself(ptr %a, ptr %b) {
  call void @clear_both(ptr %a, ptr %b), !alias.scope !50, !noalias !50
  ret void
}
define void @tgt_excludes_itself(ptr %a, ptr %b) {
  store i8 1, ptr %b
  store i8 0, ptr %a
  ret void
}

declare void @change(ptr) memory(argmem: readwrite) nounwind
declare void @keep(ptr)
declare void @may_throw()
declare i32 @personality(...)

define internal void @changes_both(ptr noalias %own, ptr %other) {
  call void @change(ptr %own)
  call void @change(ptr %other)
  ret void
}

define internal void @publishes(ptr noalias %own) {
  store i8 1, ptr %own
  call void @keep(ptr %own)
  call void @may_throw()
  ret void
}

define internal void @unwinds(ptr noalias %own) personality ptr @personality {
entry:
  invoke void @may_throw() to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  store i8 1, ptr %own
  resume { ptr, i32 } %e
}

; expect: valid
define void @src_of_calls(ptr %a, ptr %b) {
  call void @changes_both(ptr %a, ptr %b)
  ret void
}
define void @tgt_of_calls(ptr %a, ptr %b) {
  call void @llvm.experimental.noalias.scope.decl(metadata !53)
  call void @change(ptr %a), !alias.scope !53
  call void @change(ptr %b), !noalias !53
  ret void
}

; expect: unproved
define void @src_of_calls_swapped(ptr %a, ptr %b) {
  call void @changes_both(ptr %a, ptr %b)
  ret void
}
define void @tgt_of_calls_swapped(ptr %a, ptr %b) {
  call void @llvm.experimental.noalias.scope.decl(metadata !53)
  call void @change(ptr %a), !noalias !53
  call void @change(ptr %b), !alias.scope !53
  ret void
}

; expect: valid
define void @src_after_a_capture(ptr %a) {
  call void @publishes(ptr %a)
  ret void
}
define void @tgt_after_a_capture(ptr %a) {
  call void @llvm.experimental.noalias.scope.decl(metadata !56)
  store i8 1, ptr %a, !alias.scope !56
  call void @keep(ptr %a)
  call void @may_throw()
  ret void
}

; expect: unproved
define void @src_after_a_capture_excluded(ptr %a) {
  call void @publishes(ptr %a)
  ret void
}
define void @tgt_after_a_capture_excluded(ptr %a) {
  call void @llvm.experimental.noalias.scope.decl(metadata !56)
  store i8 1, ptr %a, !alias.scope !56
  call void @keep(ptr %a)
  call void @may_throw(), !noalias !56
  ret void
}

; Whoever catches the exception may read through any pointer.
; expect: valid
define void @src_seen_on_unwinding(ptr %a) personality ptr @personality {
  call void @unwinds(ptr %a)
  ret void
}
define void @tgt_seen_on_unwinding(ptr %a) personality ptr @personality {
entry:
  call void @llvm.experimental.noalias.scope.decl(metadata !59)
  invoke void @may_throw() to label %done unwind label %pad, !noalias !59
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  store i8 1, ptr %a, !alias.scope !59
  resume { ptr, i32 } %e
}

; expect: unproved
define void @src_seen_on_unwinding_other_value(ptr %a) personality ptr @personality {
  call void @unwinds(ptr %a)
  ret void
}
define void @tgt_seen_on_unwinding_other_value(ptr %a) personality ptr @personality {
entry:
  call void @llvm.experimental.noalias.scope.decl(metadata !59)
  invoke void @may_throw() to label %done unwind label %pad, !noalias !59
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  store i8 2, ptr %a, !alias.scope !59
  resume { ptr, i32 } %e
}

!0 = distinct !{!0, !"copy"}
!1 = distinct !{!1, !0, !"copy: %to"}
!2 = !{!1}
!3 = distinct !{!3, !"copy"}
!4 = distinct !{!4, !3, !"copy: %to"}
!5 = !{!4}
!6 = distinct !{!6, !"copy"}
!7 = distinct !{!7, !6, !"copy: %to"}
!8 = !{!7}
!9 = distinct !{!9, !"copy"}
!10 = distinct !{!10, !9, !"copy: %to"}
!11 = !{!10}
!12 = distinct !{!12, !"copy"}
!13 = distinct !{!13, !12, !"copy: %to"}
!14 = !{!13}
!15 = distinct !{!15, !"copy"}
!16 = distinct !{!16, !15, !"copy: %to"}
!17 = !{!16}
!18 = distinct !{!18, !"copy"}
!19 = distinct !{!19, !18, !"copy: %to"}
!20 = !{!19}
!21 = distinct !{!21, !"undeclared"}
!22 = distinct !{!22, !21, !"undeclared: %to"}
!23 = !{!22}
!24 = distinct !{!24, !"undeclared"}
!25 = distinct !{!25, !24, !"undeclared: %to"}
!26 = !{!25}
!27 = distinct !{!27, !"undeclared"}
!28 = distinct !{!28, !27, !"undeclared: %to"}
!29 = !{!28}
!30 = distinct !{!30, !"captures_last"}
!31 = distinct !{!31, !30, !"captures_last: %a"}
!32 = !{!31}
!33 = distinct !{!33, !"captures_first"}
!34 = distinct !{!34, !33, !"captures_first: %a"}
!35 = !{!34}
!36 = distinct !{!36, !"captures_first"}
!37 = distinct !{!37, !36, !"captures_first: %a"}
!38 = !{!37}
!39 = distinct !{!39, !"either"}
!40 = distinct !{!40, !39, !"either: %a"}
!41 = !{!40}
!42 = distinct !{!42, !"either"}
!43 = distinct !{!43, !42, !"either: %a"}
!44 = !{!43}
!45 = distinct !{!45, !"outer"}
!46 = distinct !{!46, !45, !"outer: %a"}
!47 = !{!46}
!48 = distinct !{!48}
!49 = distinct !{!49, !48}
!50 = !{!49}
!51 = distinct !{!51}
!52 = distinct !{!52, !51, !"changes_both: %own"}
!53 = !{!52}
!54 = distinct !{!54}
!55 = distinct !{!55, !54, !"publishes: %own"}
!56 = !{!55}
!57 = distinct !{!57}
!58 = distinct !{!58, !57, !"unwinds: %own"}
!59 = !{!58}
