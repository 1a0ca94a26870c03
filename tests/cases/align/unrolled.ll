; One round of the target is several of the source.

declare void @use(i64)

; expect: valid method=align
define void @src_by_three() {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @use(i64 %i)
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, 3000
  br i1 %done, label %end, label %loop
end:
  ret void
}
define void @tgt_by_three() {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @use(i64 %i)
  %j = add i64 %i, 1
  call void @use(i64 %j)
  %k = add i64 %i, 2
  call void @use(i64 %k)
  %next = add i64 %i, 3
  %done = icmp eq i64 %next, 3000
  br i1 %done, label %end, label %loop
end:
  ret void
}

; expect: unproved
define void @src_by_three_with_a_rest() {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @use(i64 %i)
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, 3001
  br i1 %done, label %end, label %loop
end:
  ret void
}
define void @tgt_by_three_with_a_rest() {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @use(i64 %i)
  %j = add i64 %i, 1
  call void @use(i64 %j)
  %k = add i64 %i, 2
  call void @use(i64 %k)
  %next = add i64 %i, 3
  %done = icmp eq i64 %next, 3001
  br i1 %done, label %end, label %loop
end:
  ret void
}

; expect: valid method=align
define void @src_with_prologue(i64 noundef %first, i64 noundef %last) {
entry:
  br label %loop
loop:
  %i = phi i64 [ %first, %entry ], [ %next, %loop ]
  call void @use(i64 %i)
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %last
  br i1 %done, label %end, label %loop
end:
  ret void
}
define void @tgt_with_prologue(i64 noundef %first, i64 noundef %last) {
entry:
  %count = sub i64 %last, %first
  %less = add i64 %count, -1
  %extra = and i64 %count, 3
  %has_extra = icmp ne i64 %extra, 0
  br i1 %has_extra, label %prologue, label %between
prologue:
  %p = phi i64 [ %first, %entry ], [ %p.next, %prologue ]
  %n = phi i64 [ 0, %entry ], [ %n.next, %prologue ]
  call void @use(i64 %p)
  %p.next = add i64 %p, 1
  %n.next = add i64 %n, 1
  %again = icmp ne i64 %n.next, %extra
  br i1 %again, label %prologue, label %between
between:
  %start = phi i64 [ %first, %entry ], [ %p.next, %prologue ]
  %is_short = icmp ult i64 %less, 3
  br i1 %is_short, label %end, label %before
before:
  br label %loop
loop:
  %i = phi i64 [ %start, %before ], [ %next, %loop ]
  call void @use(i64 %i)
  %j = add i64 %i, 1
  call void @use(i64 %j)
  %k = add i64 %i, 2
  call void @use(i64 %k)
  %l = add i64 %i, 3
  call void @use(i64 %l)
  %next = add i64 %i, 4
  %done = icmp eq i64 %next, %last
  br i1 %done, label %end, label %loop
end:
  ret void
}

; expect: unproved
define void @src_with_prologue_too_short(i64 noundef %first, i64 noundef %last) {
entry:
  br label %loop
loop:
  %i = phi i64 [ %first, %entry ], [ %next, %loop ]
  call void @use(i64 %i)
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %last
  br i1 %done, label %end, label %loop
end:
  ret void
}
define void @tgt_with_prologue_too_short(i64 noundef %first, i64 noundef %last) {
entry:
  %count = sub i64 %last, %first
  %less = add i64 %count, -1
  %extra = and i64 %count, 1
  %has_extra = icmp ne i64 %extra, 0
  br i1 %has_extra, label %prologue, label %between
prologue:
  %p = phi i64 [ %first, %entry ], [ %p.next, %prologue ]
  %n = phi i64 [ 0, %entry ], [ %n.next, %prologue ]
  call void @use(i64 %p)
  %p.next = add i64 %p, 1
  %n.next = add i64 %n, 1
  %again = icmp ne i64 %n.next, %extra
  br i1 %again, label %prologue, label %between
between:
  %start = phi i64 [ %first, %entry ], [ %p.next, %prologue ]
  %is_short = icmp ult i64 %less, 3
  br i1 %is_short, label %end, label %before
before:
  br label %loop
loop:
  %i = phi i64 [ %start, %before ], [ %next, %loop ]
  call void @use(i64 %i)
  %j = add i64 %i, 1
  call void @use(i64 %j)
  %k = add i64 %i, 2
  call void @use(i64 %k)
  %l = add i64 %i, 3
  call void @use(i64 %l)
  %next = add i64 %i, 4
  %done = icmp eq i64 %next, %last
  br i1 %done, label %end, label %loop
end:
  ret void
}

; expect: unproved
define void @src_with_prologue_skipping(i64 noundef %first, i64 noundef %last) {
entry:
  br label %loop
loop:
  %i = phi i64 [ %first, %entry ], [ %next, %loop ]
  call void @use(i64 %i)
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %last
  br i1 %done, label %end, label %loop
end:
  ret void
}
define void @tgt_with_prologue_skipping(i64 noundef %first, i64 noundef %last) {
entry:
  %count = sub i64 %last, %first
  %less = add i64 %count, -1
  %extra = and i64 %count, 3
  %has_extra = icmp ne i64 %extra, 0
  br i1 %has_extra, label %prologue, label %between
prologue:
  %p = phi i64 [ %first, %entry ], [ %p.next, %prologue ]
  %n = phi i64 [ 0, %entry ], [ %n.next, %prologue ]
  call void @use(i64 %p)
  %p.next = add i64 %p, 1
  %n.next = add i64 %n, 1
  %again = icmp ne i64 %n.next, %extra
  br i1 %again, label %prologue, label %between
between:
  %start = phi i64 [ %first, %entry ], [ %p.next, %prologue ]
  %is_short = icmp ult i64 %less, 4
  br i1 %is_short, label %end, label %before
before:
  br label %loop
loop:
  %i = phi i64 [ %start, %before ], [ %next, %loop ]
  call void @use(i64 %i)
  %j = add i64 %i, 1
  call void @use(i64 %j)
  %k = add i64 %i, 2
  call void @use(i64 %k)
  %l = add i64 %i, 3
  call void @use(i64 %l)
  %next = add i64 %i, 4
  %done = icmp eq i64 %next, %last
  br i1 %done, label %end, label %loop
end:
  ret void
}

; expect: valid method=align
define i64 @src_up_to_a_bound(i64 noundef range(i64 1, 4) %n, ptr %p) {
entry:
  br label %loop
loop:
  %left = phi i64 [ %n, %entry ], [ %rest, %loop ]
  %sum = phi i64 [ 0, %entry ], [ %more, %loop ]
  %at = getelementptr i64, ptr %p, i64 %left
  %v = load i64, ptr %at
  %more = add i64 %sum, %v
  %rest = add i64 %left, -1
  %again = icmp ugt i64 %left, 1
  br i1 %again, label %loop, label %end
end:
  ret i64 %more
}
define i64 @tgt_up_to_a_bound(i64 noundef range(i64 1, 4) %n, ptr %p) {
entry:
  %at = getelementptr i64, ptr %p, i64 %n
  %v = load i64, ptr %at
  %again = icmp ugt i64 %n, 1
  br i1 %again, label %second, label %end
second:
  %n1 = add i64 %n, -1
  %at1 = getelementptr i64, ptr %p, i64 %n1
  %v1 = load i64, ptr %at1
  %sum1 = add i64 %v, %v1
  %again1 = icmp ugt i64 %n1, 1
  br i1 %again1, label %third, label %end
third:
  %n2 = add i64 %n, -2
  %at2 = getelementptr i64, ptr %p, i64 %n2
  %v2 = load i64, ptr %at2
  %sum2 = add i64 %sum1, %v2
  br label %end
end:
  %r = phi i64 [ %v, %entry ], [ %sum1, %second ], [ %sum2, %third ]
  ret i64 %r
}

; expect: unproved
define i64 @src_up_to_a_bound_and_one_more(i64 noundef range(i64 1, 5) %n, ptr %p) {
entry:
  br label %loop
loop:
  %left = phi i64 [ %n, %entry ], [ %rest, %loop ]
  %sum = phi i64 [ 0, %entry ], [ %more, %loop ]
  %at = getelementptr i64, ptr %p, i64 %left
  %v = load i64, ptr %at
  %more = add i64 %sum, %v
  %rest = add i64 %left, -1
  %again = icmp ugt i64 %left, 1
  br i1 %again, label %loop, label %end
end:
  ret i64 %more
}
define i64 @tgt_up_to_a_bound_and_one_more(i64 noundef range(i64 1, 5) %n, ptr %p) {
entry:
  %at = getelementptr i64, ptr %p, i64 %n
  %v = load i64, ptr %at
  %again = icmp ugt i64 %n, 1
  br i1 %again, label %second, label %end
second:
  %n1 = add i64 %n, -1
  %at1 = getelementptr i64, ptr %p, i64 %n1
  %v1 = load i64, ptr %at1
  %sum1 = add i64 %v, %v1
  %again1 = icmp ugt i64 %n1, 1
  br i1 %again1, label %third, label %end
third:
  %n2 = add i64 %n, -2
  %at2 = getelementptr i64, ptr %p, i64 %n2
  %v2 = load i64, ptr %at2
  %sum2 = add i64 %sum1, %v2
  br label %end
end:
  %r = phi i64 [ %v, %entry ], [ %sum1, %second ], [ %sum2, %third ]
  ret i64 %r
}

; expect: valid method=align
define void @src.last_round_apart(ptr %p, i64 noundef range(i64 2, 1000) %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i8, ptr %p, i64 %i
  %v = load i8, ptr %at
  %w = add i8 %v, 1
  store i8 %w, ptr %at
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %end, label %loop
end:
  call void @use(i64 0)
  ret void
}
define void @tgt.last_round_apart(ptr %p, i64 noundef range(i64 2, 1000) %n) {
entry:
  %whole = and i64 %n, -2
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i8, ptr %p, i64 %i
  %v = load i8, ptr %at
  %w = add i8 %v, 1
  store i8 %w, ptr %at
  %j = add nuw i64 %i, 1
  %at.1 = getelementptr inbounds i8, ptr %p, i64 %j
  %v.1 = load i8, ptr %at.1
  %w.1 = add i8 %v.1, 1
  store i8 %w.1, ptr %at.1
  %next = add nuw i64 %i, 2
  %done = icmp eq i64 %next, %whole
  br i1 %done, label %after, label %loop
after:
  %is_odd = trunc i64 %n to i1
  br i1 %is_odd, label %last, label %end
last:
  %at.2 = getelementptr inbounds i8, ptr %p, i64 %next
  %v.2 = load i8, ptr %at.2
  %w.2 = add i8 %v.2, 1
  store i8 %w.2, ptr %at.2
  br label %end
end:
  call void @use(i64 0)
  ret void
}

; expect: unproved
define void @src.last_round_too_often(ptr %p, i64 noundef range(i64 2, 1000) %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i8, ptr %p, i64 %i
  %v = load i8, ptr %at
  %w = add i8 %v, 1
  store i8 %w, ptr %at
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %end, label %loop
end:
  call void @use(i64 0)
  ret void
}
define void @tgt.last_round_too_often(ptr %p, i64 noundef range(i64 2, 1000) %n) {
entry:
  %whole = and i64 %n, -2
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i8, ptr %p, i64 %i
  %v = load i8, ptr %at
  %w = add i8 %v, 1
  store i8 %w, ptr %at
  %j = add nuw i64 %i, 1
  %at.1 = getelementptr inbounds i8, ptr %p, i64 %j
  %v.1 = load i8, ptr %at.1
  %w.1 = add i8 %v.1, 1
  store i8 %w.1, ptr %at.1
  %next = add nuw i64 %i, 2
  %done = icmp eq i64 %next, %whole
  br i1 %done, label %after, label %loop
after:
  %is_odd = icmp ugt i64 %n, 2
  br i1 %is_odd, label %last, label %end
last:
  %at.2 = getelementptr inbounds i8, ptr %p, i64 %next
  %v.2 = load i8, ptr %at.2
  %w.2 = add i8 %v.2, 1
  store i8 %w.2, ptr %at.2
  br label %end
end:
  call void @use(i64 0)
  ret void
}

; The source has a round to go when the target leaves the first loop for the second.
; expect: valid method=align
define i64 @src.two_prologues(ptr noundef %p, i64 noundef %n) {
entry:
  %m = and i64 %n, 31
  %any = icmp ugt i64 %m, 7
  br i1 %any, label %words, label %between
words:
  %left = phi i64 [ %m, %entry ], [ %less, %words ]
  %sum = phi i64 [ 1, %entry ], [ %mixed, %words ]
  %at = getelementptr i8, ptr %p, i64 %left
  %word = load i64, ptr %at
  %mixed = mul i64 %sum, %word
  %less = add nsw i64 %left, -8
  %more = icmp ugt i64 %less, 7
  br i1 %more, label %words, label %between
between:
  %rest = phi i64 [ %m, %entry ], [ %less, %words ]
  %start = phi i64 [ 1, %entry ], [ %mixed, %words ]
  %none = icmp eq i64 %rest, 0
  br i1 %none, label %end, label %bytes
bytes:
  %i = phi i64 [ %rest, %between ], [ %next, %bytes ]
  call void @use(i64 %i)
  %next = add nsw i64 %i, -1
  %done = icmp eq i64 %next, 0
  br i1 %done, label %end, label %bytes
end:
  ret i64 %start
}
define i64 @tgt.two_prologues(ptr noundef %p, i64 noundef %n) {
entry:
  %m = and i64 %n, 31
  %any = icmp ugt i64 %m, 7
  br i1 %any, label %count, label %between
count:
  %odd = and i64 %m, 8
  %is_odd = icmp ne i64 %odd, 0
  br i1 %is_odd, label %first, label %rounds
first:
  %at.0 = getelementptr i8, ptr %p, i64 %m
  %word.0 = load i64, ptr %at.0
  %mixed.0 = mul i64 1, %word.0
  %less.0 = add nsw i64 %m, -8
  br label %rounds
rounds:
  %left.0 = phi i64 [ %m, %count ], [ %less.0, %first ]
  %sum.0 = phi i64 [ 1, %count ], [ %mixed.0, %first ]
  %only = icmp ult i64 %m, 16
  br i1 %only, label %between, label %words
words:
  %left = phi i64 [ %left.0, %rounds ], [ %less.1, %words ]
  %sum = phi i64 [ %sum.0, %rounds ], [ %mixed.1, %words ]
  %at = getelementptr i8, ptr %p, i64 %left
  %word = load i64, ptr %at
  %mixed = mul i64 %sum, %word
  %less = add nsw i64 %left, -8
  %at.1 = getelementptr i8, ptr %p, i64 %less
  %word.1 = load i64, ptr %at.1
  %mixed.1 = mul i64 %mixed, %word.1
  %less.1 = add nsw i64 %left, -16
  %more = icmp ugt i64 %less.1, 7
  br i1 %more, label %words, label %between
between:
  %rest = phi i64 [ %m, %entry ], [ %left.0, %rounds ], [ %less.1, %words ]
  %start = phi i64 [ 1, %entry ], [ %sum.0, %rounds ], [ %mixed.1, %words ]
  %none = icmp eq i64 %rest, 0
  br i1 %none, label %end, label %split
split:
  %extra = and i64 %rest, 1
  %has_extra = icmp ne i64 %extra, 0
  br i1 %has_extra, label %prologue, label %pairs
prologue:
  %k = phi i64 [ %rest, %split ], [ %k.next, %prologue ]
  %round = phi i64 [ 0, %split ], [ %round.next, %prologue ]
  call void @use(i64 %k)
  %k.next = add nsw i64 %k, -1
  %round.next = add i64 %round, 1
  %again = icmp ne i64 %round.next, %extra
  br i1 %again, label %prologue, label %pairs
pairs:
  %from = phi i64 [ %rest, %split ], [ %k.next, %prologue ]
  %single = icmp ult i64 %rest, 2
  br i1 %single, label %end, label %bytes
bytes:
  %i = phi i64 [ %from, %pairs ], [ %next.1, %bytes ]
  call void @use(i64 %i)
  %next = add nsw i64 %i, -1
  call void @use(i64 %next)
  %next.1 = add nsw i64 %i, -2
  %done = icmp eq i64 %next.1, 0
  br i1 %done, label %end, label %bytes
end:
  ret i64 %start
}

; The first round shows that the pointer is neither undef nor poison.
; expect: valid
define void @src.start_that_is_accessed(ptr %p, i1 noundef %c) {
entry:
  br label %loop
loop:
  %at = phi ptr [ %p, %entry ], [ %next, %loop ]
  store i8 0, ptr %at
  %next = getelementptr inbounds i8, ptr %at, i64 1
  br i1 %c, label %loop, label %end
end:
  ret void
}
define void @tgt.start_that_is_accessed(ptr %p, i1 noundef %c) {
entry:
  %same = icmp eq ptr %p, %p
  br i1 %same, label %loop, label %end
loop:
  %at = phi ptr [ %p, %entry ], [ %next, %loop ]
  store i8 0, ptr %at
  %next = getelementptr inbounds i8, ptr %at, i64 1
  br i1 %c, label %loop, label %end
end:
  ret void
}

; expect: unproved
define void @src.start_that_a_call_may_spare(ptr %p, i1 noundef %c) {
entry:
  br label %loop
loop:
  %at = phi ptr [ %p, %entry ], [ %next, %loop ]
  call void @use(i64 0)
  store i8 0, ptr %at
  %next = getelementptr inbounds i8, ptr %at, i64 1
  br i1 %c, label %loop, label %end
end:
  ret void
}
define void @tgt.start_that_a_call_may_spare(ptr %p, i1 noundef %c) {
entry:
  %same = icmp eq ptr %p, %p
  br i1 %same, label %loop, label %end
loop:
  %at = phi ptr [ %p, %entry ], [ %next, %loop ]
  call void @use(i64 0)
  store i8 0, ptr %at
  %next = getelementptr inbounds i8, ptr %at, i64 1
  br i1 %c, label %loop, label %end
end:
  ret void
}
