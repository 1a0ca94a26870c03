; The body of a callee in place of its invoke.

declare i32 @personality(...)
declare noundef i8 @may_throw()
declare void @throws() noreturn

define internal noundef i8 @quiet(ptr %p) {
  store i8 1, ptr %p
  ret i8 2
}

define internal noundef i8 @passes_on(ptr %p) {
  store i8 1, ptr %p
  %r = call i8 @may_throw()
  ret i8 %r
}

define internal noundef i8 @swears(ptr %p) nounwind {
  %r = call i8 @may_throw()
  ret i8 %r
}

define internal noundef i8 @fails(ptr %p) {
  call void @throws()
  unreachable
}

define internal noundef i8 @catches(ptr %p) personality ptr @personality {
entry:
  %r = invoke i8 @may_throw() to label %done unwind label %pad
done:
  ret i8 %r
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  ret i8 8
}

; expect: valid
define i8 @src_nothing_thrown(ptr %p) personality ptr @personality {
entry:
  %r = invoke i8 @quiet(ptr %p) to label %done unwind label %pad
done:
  ret i8 %r
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  ret i8 7
}
define i8 @tgt_nothing_thrown(ptr %p) personality ptr @personality {
  store i8 1, ptr %p
  ret i8 2
}

; expect: unproved
define i8 @src_handler_dropped(ptr %p) personality ptr @personality {
entry:
  %r = invoke i8 @passes_on(ptr %p) to label %done unwind label %pad
done:
  ret i8 %r
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  ret i8 7
}
define i8 @tgt_handler_dropped(ptr %p) personality ptr @personality {
  store i8 1, ptr %p
  %r = call i8 @may_throw()
  ret i8 %r
}

; expect: valid
define i8 @src_thrown_within(ptr %p) personality ptr @personality {
entry:
  %r = invoke i8 @passes_on(ptr %p) to label %done unwind label %pad
done:
  ret i8 %r
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  ret i8 7
}
define i8 @tgt_thrown_within(ptr %p) personality ptr @personality {
entry:
  store i8 1, ptr %p
  %r = invoke i8 @may_throw() to label %done unwind label %pad
done:
  ret i8 %r
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  ret i8 7
}

; The handler runs, though the callee's result must be defined.
; expect: unproved
define i8 @src_other_handler(ptr %p) personality ptr @personality {
entry:
  %r = invoke i8 @passes_on(ptr %p) to label %done unwind label %pad
done:
  ret i8 %r
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  ret i8 7
}
define i8 @tgt_other_handler(ptr %p) personality ptr @personality {
entry:
  store i8 1, ptr %p
  %r = invoke i8 @may_throw() to label %done unwind label %pad
done:
  ret i8 %r
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  ret i8 8
}

; expect: unproved
define i8 @src_stored_only_on_return(ptr %p) personality ptr @personality {
entry:
  %r = invoke i8 @passes_on(ptr %p) to label %done unwind label %pad
done:
  ret i8 %r
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  ret i8 7
}
define i8 @tgt_stored_only_on_return(ptr %p) personality ptr @personality {
entry:
  %r = invoke i8 @may_throw() to label %done unwind label %pad
done:
  store i8 1, ptr %p
  ret i8 %r
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  ret i8 7
}

; expect: valid
define i8 @src_always_thrown(ptr %p) personality ptr @personality {
entry:
  %r = invoke i8 @fails(ptr %p) to label %done unwind label %pad
done:
  ret i8 %r
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  ret i8 7
}
define i8 @tgt_always_thrown(ptr %p) personality ptr @personality {
entry:
  invoke void @throws() to label %done unwind label %pad
done:
  unreachable
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  ret i8 7
}

; expect: unproved
define i8 @src_always_thrown_to_other_handler(ptr %p) personality ptr @personality {
entry:
  %r = invoke i8 @fails(ptr %p) to label %done unwind label %pad
done:
  ret i8 %r
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  ret i8 7
}
define i8 @tgt_always_thrown_to_other_handler(ptr %p) personality ptr @personality {
entry:
  invoke void @throws() to label %done unwind label %pad
done:
  unreachable
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  ret i8 8
}

; The callee's own handler comes first.
; expect: unproved
define i8 @src_caught_within(ptr %p) personality ptr @personality {
entry:
  %r = invoke i8 @catches(ptr %p) to label %done unwind label %pad
done:
  ret i8 %r
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  ret i8 7
}
define i8 @tgt_caught_within(ptr %p) personality ptr @personality {
entry:
  %r = invoke i8 @may_throw() to label %done unwind label %pad
done:
  ret i8 %r
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  ret i8 7
}

; expect: valid
define i8 @src_nounwind_callee(ptr %p) personality ptr @personality {
  %r = call i8 @swears(ptr %p)
  ret i8 %r
}
define i8 @tgt_nounwind_callee(ptr %p) personality ptr @personality {
  %r = call i8 @may_throw() nounwind
  ret i8 %r
}

; expect: unproved
define i8 @src_nounwind_invented(ptr %p) personality ptr @personality {
  %r = call i8 @passes_on(ptr %p)
  ret i8 %r
}
define i8 @tgt_nounwind_invented(ptr %p) personality ptr @personality {
  store i8 1, ptr %p
  %r = call i8 @may_throw() nounwind
  ret i8 %r
}

declare ptr @_Znwm(i64) nobuiltin allocsize(0)

define internal ptr @makes() {
  %r = call ptr @_Znwm(i64 8) builtin allocsize(0)
  ret ptr %r
}

define internal void @cleans() nounwind {
  ret void
}

; The landing pad is left with nothing to do.
; expect: valid
define ptr @src_emptied_pad() personality ptr @personality {
entry:
  %r = invoke ptr @makes() to label %done unwind label %pad
done:
  ret ptr %r
pad:
  %e = landingpad { ptr, i32 } cleanup
  call void @cleans()
  resume { ptr, i32 } %e
}
define ptr @tgt_emptied_pad() personality ptr @personality {
entry:
  %r = invoke ptr @_Znwm(i64 8) builtin allocsize(0) to label %done unwind label %pad
done:
  ret ptr %r
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
}

; expect: unproved
define ptr @src_emptied_pad_smaller() personality ptr @personality {
entry:
  %r = invoke ptr @makes() to label %done unwind label %pad
done:
  ret ptr %r
pad:
  %e = landingpad { ptr, i32 } cleanup
  call void @cleans()
  resume { ptr, i32 } %e
}
define ptr @tgt_emptied_pad_smaller() personality ptr @personality {
entry:
  %r = invoke ptr @_Znwm(i64 4) builtin allocsize(0) to label %done unwind label %pad
done:
  ret ptr %r
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
}
