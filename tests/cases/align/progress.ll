; What a loop that frees, or that may never end, keeps the target from doing early.

declare void @use(i8)
declare void @tick(i8) memory(none) nounwind
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
!2 = distinct !{!2, !1}

; The load of the last round comes after a call that may free, unlike the one before the loop.
; expect: unproved
define void @src_load_after_a_free(ptr noundef %p) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %go = icmp ne i32 %i, 100
  br i1 %go, label %body, label %exit
body:
  %x = load i8, ptr %p
  call void @use(i8 %x)
  %next = add i32 %i, 1
  br label %head
exit:
  ret void
}
define void @tgt_load_after_a_free(ptr noundef %p) {
entry:
  %early = load i8, ptr %p
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %x = load i8, ptr %p
  %go = icmp ne i32 %i, 100
  br i1 %go, label %body, label %exit
body:
  call void @use(i8 %x)
  %next = add i32 %i, 1
  br label %head
exit:
  ret void
}

; That an inner loop must make progress says nothing of the outer one.
; expect: unproved
define void @src_progress_of_an_inner_loop(i1 noundef %c, i8 noundef %x) {
entry:
  br label %outer
outer:
  call void @tick(i8 7)
  br label %inner
inner:
  %i = phi i8 [ 0, %outer ], [ %next, %inner ]
  call void @tick(i8 %i)
  %next = add i8 %i, 1
  %done = icmp eq i8 %next, 2
  br i1 %done, label %rest, label %inner, !llvm.loop !0
rest:
  call void @tick(i8 %x)
  br i1 %c, label %outer, label %exit
exit:
  ret void
}
define void @tgt_progress_of_an_inner_loop(i1 noundef %c, i8 noundef %x) {
entry:
  call void @tick(i8 7)
  call void @tick(i8 0)
  call void @tick(i8 1)
  br label %outer
outer:
  call void @tick(i8 %x)
  br i1 %c, label %again, label %exit
again:
  call void @tick(i8 7)
  call void @tick(i8 0)
  call void @tick(i8 1)
  br label %outer, !llvm.loop !2
exit:
  ret void
}

; With null and an odd %n, the source spins and the target is undefined.
; expect: unproved
define void @src_store_above_an_endless_loop(ptr noundef %p, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 2
  %done = icmp eq i8 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  store i8 0, ptr %p
  ret void
}
define void @tgt_store_above_an_endless_loop(ptr noundef %p, i8 noundef %n) {
entry:
  store i8 0, ptr %p
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 2
  %done = icmp eq i8 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; A cycle with two entries may spin, though a loop beside it must not.
; expect: valid method=align
define void @src_two_entries(i1 noundef %c, i8 noundef %x) {
entry:
  br i1 %c, label %a, label %b
a:
  call void @tick(i8 %x)
  br label %b
b:
  %twice = mul i8 %x, 2
  call void @tick(i8 %twice)
  br i1 %c, label %a, label %loop
loop:
  br i1 %c, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}
define void @tgt_two_entries(i1 noundef %c, i8 noundef %x) {
entry:
  br i1 %c, label %a, label %b
a:
  call void @tick(i8 %x)
  br label %b
b:
  %twice = shl i8 %x, 1
  call void @tick(i8 %twice)
  br i1 %c, label %a, label %loop
loop:
  br i1 %c, label %loop, label %exit, !llvm.loop !2
exit:
  ret void
}

; Within a loop that must make progress, it may not.
; expect: unproved
define void @src_two_entries_in_a_loop(i1 noundef %c, i1 noundef %d, i1 noundef %e) {
entry:
  br label %loop
loop:
  br i1 %c, label %a, label %b
a:
  br label %b
b:
  br i1 %d, label %a, label %latch
latch:
  br i1 %e, label %loop, label %exit
exit:
  ret void
}
define void @tgt_two_entries_in_a_loop(i1 noundef %c, i1 noundef %d, i1 noundef %e) {
entry:
  br label %loop
loop:
  br i1 %c, label %a, label %b
a:
  br label %b
b:
  br i1 %d, label %a, label %latch
latch:
  br i1 %e, label %loop, label %exit, !llvm.loop !2
exit:
  ret void
}
