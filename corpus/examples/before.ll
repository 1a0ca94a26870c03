; Four functions, and in after.ll what an optimizer might make of them. All four rewrites are valid.

define i1 @both_in_range(i32 %x) {
  %low = icmp sge i32 %x, 10
  %high = icmp sle i32 %x, 99
  %r = select i1 %low, i1 %high, i1 false
  ret i1 %r
}

define <4 x i8> @saturating_add(<4 x i8> %x, <4 x i8> %y) {
  %sum = add <4 x i8> %x, %y
  %wrapped = icmp ult <4 x i8> %sum, %x
  %r = select <4 x i1> %wrapped, <4 x i8> <i8 -1, i8 -1, i8 poison, i8 -1>, <4 x i8> %sum
  ret <4 x i8> %r
}

define double @scaled_choice(i1 %c) {
  %k = select i1 %c, double 1.5, double -0.25
  %r = fmul double %k, 8.0
  ret double %r
}

define i32 @least(ptr noundef %values, i64 noundef %count) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %best = phi i32 [ 2147483647, %entry ], [ %better, %loop ]
  %at = getelementptr inbounds i32, ptr %values, i64 %i
  %value = load i32, ptr %at
  %is_less = icmp slt i32 %value, %best
  %better = select i1 %is_less, i32 %value, i32 %best
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %count
  br i1 %more, label %loop, label %done

done:
  ret i32 %better
}
