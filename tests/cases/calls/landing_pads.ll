; Landing pads that only hand the exception on.

declare i32 @personality(...)
declare void @may_throw()

; expect: valid
define void @src_put_together_again() personality ptr @personality {
entry:
  %slot = alloca { ptr, i32 }
  invoke void @may_throw() to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  %p = extractvalue { ptr, i32 } %e, 0
  %s = extractvalue { ptr, i32 } %e, 1
  br label %on
on:
  %half = insertvalue { ptr, i32 } poison, ptr %p, 0
  %whole = insertvalue { ptr, i32 } %half, i32 %s, 1
  resume { ptr, i32 } %whole
}
define void @tgt_put_together_again() personality ptr @personality {
  call void @may_throw()
  ret void
}

; expect: unproved
define void @src_other_selector() personality ptr @personality {
entry:
  %slot = alloca { ptr, i32 }
  invoke void @may_throw() to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  %p = extractvalue { ptr, i32 } %e, 0
  %s = extractvalue { ptr, i32 } %e, 1
  br label %on
on:
  %half = insertvalue { ptr, i32 } poison, ptr %p, 0
  %whole = insertvalue { ptr, i32 } %half, i32 7, 1
  resume { ptr, i32 } %whole
}
define void @tgt_other_selector() personality ptr @personality {
  call void @may_throw()
  ret void
}

; expect: valid
define void @src_cleared_out(ptr %q) personality ptr @personality {
entry:
  %slot = alloca { ptr, i32 }
  invoke void @may_throw() to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  store { ptr, i32 } %e, ptr %slot
  %back = load { ptr, i32 }, ptr %slot
  resume { ptr, i32 } %back
}
define void @tgt_cleared_out(ptr %q) personality ptr @personality {
entry:
  %slot = alloca { ptr, i32 }
  invoke void @may_throw() to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
}

; expect: unproved
define void @src_cleanup_lost(ptr %q) personality ptr @personality {
entry:
  %slot = alloca { ptr, i32 }
  invoke void @may_throw() to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  store { ptr, i32 } %e, ptr %slot
  store i8 0, ptr %q
  %back = load { ptr, i32 }, ptr %slot
  resume { ptr, i32 } %back
}
define void @tgt_cleanup_lost(ptr %q) personality ptr @personality {
entry:
  %slot = alloca { ptr, i32 }
  invoke void @may_throw() to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
}

; Two landing pads that only hand their exceptions on.
; expect: valid
define void @src_shared_resume() personality ptr @personality {
entry:
  invoke void @may_throw() to label %next unwind label %first
next:
  invoke void @may_throw() to label %done unwind label %second
done:
  ret void
first:
  %a = landingpad { ptr, i32 } cleanup
  br label %out
second:
  %b = landingpad { ptr, i32 } cleanup
  br label %out
out:
  %e = phi { ptr, i32 } [ %a, %first ], [ %b, %second ]
  resume { ptr, i32 } %e
}
define void @tgt_shared_resume() personality ptr @personality {
  call void @may_throw()
  call void @may_throw()
  ret void
}

; expect: unproved
define void @src_shared_resume_of_another() personality ptr @personality {
entry:
  invoke void @may_throw() to label %next unwind label %first
next:
  invoke void @may_throw() to label %done unwind label %second
done:
  ret void
first:
  %a = landingpad { ptr, i32 } cleanup
  br label %out
second:
  %b = landingpad { ptr, i32 } cleanup
  br label %out
out:
  %e = phi { ptr, i32 } [ %a, %first ], [ zeroinitializer, %second ]
  resume { ptr, i32 } %e
}
define void @tgt_shared_resume_of_another() personality ptr @personality {
  call void @may_throw()
  call void @may_throw()
  ret void
}
