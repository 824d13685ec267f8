; A test whose attribute checks have drifted: both helpers gain one, and one has another value.
; RUN: opt -S -passes=forceattrs -force-attribute=cold %s | FileCheck %s
; RUN: opt -mtriple=amdgcn-- -passes='print<cost-model>' -disable-output %s 2>&1 \
; RUN:   | FileCheck --check-prefix=COST %s

define i32 @first(i32 %x) #0 {
; CHECK-LABEL: define i32 @first(
; CHECK-SAME: i32 [[X:%.*]]) #[[ATTR0:[0-9]+]] {
; CHECK-NEXT: add i32 [[X]], 1
; COST-LABEL: 'first'
; COST-NEXT: cost of 7 for instruction: %y = add i32 %x, 1
; COST-NEXT: ret i32
  %y = add i32 %x, 1
  ret i32 %y
}

define i32 @second(i32 %x) #1 {
; CHECK-LABEL: define i32 @second(
; CHECK-SAME: i32 [[X:%.*]]) #[[ATTR0]] {
; CHECK-NEXT: sub i32
; COST-LABEL: 'second'
; COST-NEXT: cost of 7 for instruction: %y = sub i32 %x, 1
  %y = sub i32 %x, 1
  ret i32 %y
}

attributes #0 = { nounwind "waves"="1,8" }
attributes #1 = { nounwind "waves"="2,4" }

; CHECK: attributes #[[ATTR0]] = { nounwind "waves"="1,8" }
