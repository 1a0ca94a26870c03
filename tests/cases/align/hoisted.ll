; A load that the source makes after a loop, and the target before it.

declare void @wait() memory(none) nounwind

; expect: valid method=align
define i32 @src_past_a_loop(ptr %p, i32 noundef %n, i1 noundef %c) mustprogress {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi i32 [ 1, %entry ], [ %y, %loop ]
  %y = mul i32 %x, 3
  %next = add i32 %i, 2
  %again = icmp ne i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  br label %after
after:
  %v = load i32, ptr %p
  %r = add i32 %y, %v
  ret i32 %r
}
define i32 @tgt_past_a_loop(ptr %p, i32 noundef %n, i1 noundef %c) mustprogress {
entry:
  %v = load i32, ptr %p
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi i32 [ 1, %entry ], [ %y, %loop ]
  %y = mul i32 %x, 3
  %next = add i32 %i, 2
  %again = icmp ne i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  br label %after
after:
  %r = add i32 %y, %v
  ret i32 %r
}

; expect: valid method=align
define i32 @src_past_a_prefetch(ptr %p, i32 noundef %n, i1 noundef %c) mustprogress {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi i32 [ 1, %entry ], [ %y, %loop ]
  call void @llvm.prefetch(ptr %p, i32 0, i32 3, i32 1)
  %y = mul i32 %x, 3
  %next = add i32 %i, 2
  %again = icmp ne i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  br label %after
after:
  %v = load i32, ptr %p
  %r = add i32 %y, %v
  ret i32 %r
}
define i32 @tgt_past_a_prefetch(ptr %p, i32 noundef %n, i1 noundef %c) mustprogress {
entry:
  %v = load i32, ptr %p
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi i32 [ 1, %entry ], [ %y, %loop ]
  call void @llvm.prefetch(ptr %p, i32 0, i32 3, i32 1)
  %y = mul i32 %x, 3
  %next = add i32 %i, 2
  %again = icmp ne i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  br label %after
after:
  %r = add i32 %y, %v
  ret i32 %r
}

; With an odd %n, the source never gets to the load.
; expect: unproved
define i32 @src_past_an_endless_loop(ptr %p, i32 noundef %n, i1 noundef %c)  {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi i32 [ 1, %entry ], [ %y, %loop ]
  %y = mul i32 %x, 3
  %next = add i32 %i, 2
  %again = icmp ne i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  br label %after
after:
  %v = load i32, ptr %p
  %r = add i32 %y, %v
  ret i32 %r
}
define i32 @tgt_past_an_endless_loop(ptr %p, i32 noundef %n, i1 noundef %c)  {
entry:
  %v = load i32, ptr %p
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi i32 [ 1, %entry ], [ %y, %loop ]
  %y = mul i32 %x, 3
  %next = add i32 %i, 2
  %again = icmp ne i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  br label %after
after:
  %r = add i32 %y, %v
  ret i32 %r
}

; Nor does it if the callee never returns.
; expect: unproved
define i32 @src_past_a_call(ptr %p, i32 noundef %n, i1 noundef %c) mustprogress {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi i32 [ 1, %entry ], [ %y, %loop ]
  call void @wait()
  %y = mul i32 %x, 3
  %next = add i32 %i, 2
  %again = icmp ne i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  br label %after
after:
  %v = load i32, ptr %p
  %r = add i32 %y, %v
  ret i32 %r
}
define i32 @tgt_past_a_call(ptr %p, i32 noundef %n, i1 noundef %c) mustprogress {
entry:
  %v = load i32, ptr %p
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi i32 [ 1, %entry ], [ %y, %loop ]
  call void @wait()
  %y = mul i32 %x, 3
  %next = add i32 %i, 2
  %again = icmp ne i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  br label %after
after:
  %r = add i32 %y, %v
  ret i32 %r
}

; expect: unproved
define i32 @src_past_a_branch(ptr %p, i32 noundef %n, i1 noundef %c) mustprogress {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi i32 [ 1, %entry ], [ %y, %loop ]
  %y = mul i32 %x, 3
  %next = add i32 %i, 2
  %again = icmp ne i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  br i1 %c, label %after, label %away
after:
  %v = load i32, ptr %p
  %r = add i32 %y, %v
  ret i32 %r
away:
  ret i32 0
}
define i32 @tgt_past_a_branch(ptr %p, i32 noundef %n, i1 noundef %c) mustprogress {
entry:
  %v = load i32, ptr %p
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi i32 [ 1, %entry ], [ %y, %loop ]
  %y = mul i32 %x, 3
  %next = add i32 %i, 2
  %again = icmp ne i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  br i1 %c, label %after, label %away
after:
  %r = add i32 %y, %v
  ret i32 %r
away:
  ret i32 0
}

; expect: unproved
define i32 @src_past_a_store(ptr %p, i32 noundef %n, i1 noundef %c) mustprogress {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi i32 [ 1, %entry ], [ %y, %loop ]
  store i32 %x, ptr %p
  %y = mul i32 %x, 3
  %next = add i32 %i, 2
  %again = icmp ne i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  br label %after
after:
  %v = load i32, ptr %p
  %r = add i32 %y, %v
  ret i32 %r
}
define i32 @tgt_past_a_store(ptr %p, i32 noundef %n, i1 noundef %c) mustprogress {
entry:
  %v = load i32, ptr %p
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi i32 [ 1, %entry ], [ %y, %loop ]
  store i32 %x, ptr %p
  %y = mul i32 %x, 3
  %next = add i32 %i, 2
  %again = icmp ne i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  br label %after
after:
  %r = add i32 %y, %v
  ret i32 %r
}

declare void @compute() memory(errnomem: read) nounwind willreturn
declare void @print() memory(inaccessiblemem: write) nounwind willreturn

; expect: valid method=align
define i32 @src_past_mathematics(ptr %p, i32 noundef %n, i1 noundef %c) mustprogress {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi i32 [ 1, %entry ], [ %y, %loop ]
  call void @compute()
  %y = mul i32 %x, 3
  %next = add i32 %i, 2
  %again = icmp ne i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  br label %after
after:
  %v = load i32, ptr %p
  %r = add i32 %y, %v
  ret i32 %r
}
define i32 @tgt_past_mathematics(ptr %p, i32 noundef %n, i1 noundef %c) mustprogress {
entry:
  %v = load i32, ptr %p
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi i32 [ 1, %entry ], [ %y, %loop ]
  call void @compute()
  %y = mul i32 %x, 3
  %next = add i32 %i, 2
  %again = icmp ne i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  br label %after
after:
  %r = add i32 %y, %v
  ret i32 %r
}

; A loop that prints makes progress for ever.
; expect: unproved
define i32 @src_past_output(ptr %p, i32 noundef %n, i1 noundef %c) mustprogress {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi i32 [ 1, %entry ], [ %y, %loop ]
  call void @print()
  %y = mul i32 %x, 3
  %next = add i32 %i, 2
  %again = icmp ne i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  br label %after
after:
  %v = load i32, ptr %p
  %r = add i32 %y, %v
  ret i32 %r
}
define i32 @tgt_past_output(ptr %p, i32 noundef %n, i1 noundef %c) mustprogress {
entry:
  %v = load i32, ptr %p
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi i32 [ 1, %entry ], [ %y, %loop ]
  call void @print()
  %y = mul i32 %x, 3
  %next = add i32 %i, 2
  %again = icmp ne i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  br label %after
after:
  %r = add i32 %y, %v
  ret i32 %r
}
