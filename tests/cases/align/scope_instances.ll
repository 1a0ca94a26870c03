; Loads that pass the declaration of a scope.

; expect: valid method=align
define void @src_without_its_scopes(ptr %a, ptr %b, ptr %c) {
entry:
  br label %loop
loop:
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %v = load i8, ptr %a, !noalias !2
  store i8 %v, ptr %b, !alias.scope !2
  %again = load volatile i1, ptr %c, !noalias !2
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
define void @tgt_without_its_scopes(ptr %a, ptr %b, ptr %c) {
entry:
  br label %loop
loop:
  %v = load i8, ptr %a
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  store i8 %v, ptr %b, !alias.scope !2
  %again = load volatile i1, ptr %c, !noalias !2
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; It is then in the instance of the round before.
; expect: unproved
define void @src_with_its_scopes(ptr %a, ptr %b, ptr %c) {
entry:
  br label %loop
loop:
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %v = load i8, ptr %a, !noalias !2
  store i8 %v, ptr %b, !alias.scope !2
  %again = load volatile i1, ptr %c, !noalias !2
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
define void @tgt_with_its_scopes(ptr %a, ptr %b, ptr %c) {
entry:
  br label %loop
loop:
  %v = load i8, ptr %a, !noalias !2
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  store i8 %v, ptr %b, !alias.scope !2
  %again = load volatile i1, ptr %c, !noalias !2
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; expect: valid method=align
define void @src_past_another_scope(ptr %a, ptr %b, ptr %c) {
entry:
  call void @llvm.experimental.noalias.scope.decl(metadata !4)
  br label %loop
loop:
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %v = load i8, ptr %a, !noalias !4
  store i8 %v, ptr %b, !alias.scope !5
  %again = load volatile i1, ptr %c, !noalias !5
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
define void @tgt_past_another_scope(ptr %a, ptr %b, ptr %c) {
entry:
  call void @llvm.experimental.noalias.scope.decl(metadata !4)
  br label %loop
loop:
  %v = load i8, ptr %a, !noalias !4
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  store i8 %v, ptr %b, !alias.scope !5
  %again = load volatile i1, ptr %c, !noalias !5
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; No access is in it.
; expect: valid
define i8 @src_excludes_an_empty_scope(ptr %a) {
  store i8 1, ptr %a
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_excludes_an_empty_scope(ptr %a) {
  store i8 1, ptr %a
  %v = load i8, ptr %a, !noalias !2
  ret i8 %v
}

; expect: unproved
define i8 @src_excludes_a_scope_in_use(ptr %a) {
  store i8 1, ptr %a, !alias.scope !2
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_excludes_a_scope_in_use(ptr %a) {
  store i8 1, ptr %a, !alias.scope !2
  %v = load i8, ptr %a, !noalias !2
  ret i8 %v
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
!6 = distinct !{!6, !"outer"}
!3 = distinct !{!3, !6, !"outer"}
!4 = !{!3}
!5 = !{!1, !3}
