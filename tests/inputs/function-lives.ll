; Functions that passes inline away, rebuild with another type, or split in two.

define internal i32 @tiny(i32 %x) {
  %twice = shl i32 %x, 1
  ret i32 %twice
}

define internal i32 @by_pointer(ptr %cell) noinline {
  %value = load i32, ptr %cell
  ret i32 %value
}

define internal i32 @spare_argument(i32 %used, i32 %unused) noinline {
  %result = mul i32 %used, %used
  ret i32 %result
}

define i32 @root(i32 %x) {
  %cell = alloca i32
  store i32 %x, ptr %cell
  %a = call i32 @tiny(i32 %x)
  %b = call i32 @by_pointer(ptr %cell)
  %c = call i32 @spare_argument(i32 %a, i32 %b)
  %sum = add i32 %b, %c
  ret i32 %sum
}

define i32 @two_loops(i32 %count, ptr %out) {
entry:
  br label %idle

idle:
  %i = phi i32 [ 0, %entry ], [ %i.next, %idle ]
  %i.next = add nuw nsw i32 %i, 1
  %again = icmp ult i32 %i.next, 8
  br i1 %again, label %idle, label %busy

busy:
  %j = phi i32 [ 0, %idle ], [ %j.next, %busy ]
  store volatile i32 %j, ptr %out
  %j.next = add i32 %j, 1
  %more = icmp ult i32 %j.next, %count
  br i1 %more, label %busy, label %done

done:
  ret i32 %count
}

define i32 @even(i32 %n) {
  %less = sub i32 %n, 1
  %result = call i32 @odd(i32 %less)
  ret i32 %result
}

define internal i32 @odd(i32 %n) {
  %zero = icmp eq i32 %n, 0
  br i1 %zero, label %stop, label %go

go:
  %result = call i32 @even(i32 %n)
  ret i32 %result

stop:
  ret i32 0
}
