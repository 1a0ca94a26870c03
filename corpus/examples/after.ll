; The functions of before.ll, rewritten.

define i1 @both_in_range(i32 %x) {
  %offset = add i32 %x, -10
  %r = icmp ult i32 %offset, 90
  ret i1 %r
}

define <4 x i8> @saturating_add(<4 x i8> %x, <4 x i8> %y) {
  %r = call <4 x i8> @llvm.uadd.sat.v4i8(<4 x i8> %x, <4 x i8> %y)
  ret <4 x i8> %r
}

define double @scaled_choice(i1 %c) {
  %r = select i1 %c, double 12.0, double -2.0
  ret double %r
}

define i32 @least(ptr noundef %values, i64 noundef %count) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %best = phi i32 [ 2147483647, %entry ], [ %better, %loop ]
  %at = getelementptr inbounds nuw i32, ptr %values, i64 %i
  %value = load i32, ptr %at
  %better = call i32 @llvm.smin.i32(i32 %value, i32 %best)
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, %count
  br i1 %more, label %loop, label %done

done:
  ret i32 %better
}
