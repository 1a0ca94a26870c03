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

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
