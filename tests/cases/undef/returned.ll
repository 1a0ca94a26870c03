; `returned` holds of a plain argument even while undef is tried for it.

; expect: valid
define i8 @src_returned(i1 noundef %c, i8 returned %x) {
  %s = select i1 %c, i8 %x, i8 1
  %f = freeze i8 %x
  %r = sub i8 %s, %f
  ret i8 %r
}
define i8 @tgt_returned(i1 noundef %c, i8 returned %x) {
  %s = select i1 %c, i8 %x, i8 1
  %r = sub i8 %s, %s
  ret i8 %r
}

; A result that is refined is no longer the argument.
; expect: invalid
define i8 @src_frozen_after_a_store(ptr %p, i8 returned %x) {
  store i8 0, ptr %p
  ret i8 %x
}
define i8 @tgt_frozen_after_a_store(ptr %p, i8 returned %x) {
  store i8 0, ptr %p
  %f = freeze i8 %x
  ret i8 %f
}

; With undef, the source is undefined on the path that loads what was there.
; expect: unknown "returned"
define i8 @src_loaded_on_one_path(ptr %p, i1 %c, i8 returned %x) {
  br i1 %c, label %then, label %end
then:
  store i8 %x, ptr %p
  br label %end
end:
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_loaded_on_one_path(ptr %p, i1 %c, i8 returned %x) {
  br i1 %c, label %then, label %end
then:
  store i8 %x, ptr %p
  br label %end
end:
  ret i8 %x
}

@answer = constant i8 42
declare void @tick()

; The source is defined where the argument points to the constant.
; expect: unproved
define ptr @src_constant_is_returned(ptr returned %p) {
  ret ptr @answer
}
define ptr @tgt_constant_is_returned(ptr returned %p) {
  call void @tick()
  ret ptr @answer
}

; For poison, the callee may give poison, which is the argument, and for 0 it may give 0.
; expect: unknown "returned"
define i8 @src_from_a_refined_call(i8 returned %x) {
  %r = call i8 @convert(i8 poison)
  ret i8 %r
}
define i8 @tgt_from_a_refined_call(i8 returned %x) {
  %r = call i8 @convert(i8 0)
  ret i8 %r
}

; expect: valid
define i8 @src_beside_a_refined_call(i8 returned %x) {
  %r = call i8 @convert(i8 poison)
  ret i8 %x
}
define i8 @tgt_beside_a_refined_call(i8 returned %x) {
  %r = call i8 @convert(i8 0)
  ret i8 %x
}

declare i8 @convert(i8)
