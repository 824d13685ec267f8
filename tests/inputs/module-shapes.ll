; One of each thing that a module's text can hold, so that putting it together again is tested.

module asm "# a line of assembly with !0 and #1 in it"

%0 = type { i32, %1 }
%1 = type { i8, i8 }
%pair = type { i32, %inner }
%inner = type { float, [2 x i16] }
%only.local = type { i64, i64 }
%only.in.metadata = type { i16 }
%"odd name" = type opaque

$together = comdat any
$table = comdat largest

@0 = private constant [12 x i8] c"@1 !2 #3 %0\00"
@1 = global %0 { i32 1, %1 { i8 2, i8 3 } }, !tag !2
@same.a = private unnamed_addr constant i32 7
@same.b = private unnamed_addr constant i32 7
@table = global [2 x ptr] [ptr @2, ptr getelementptr (%pair, ptr @shared, i32 0, i32 1)], comdat #2
@shared = global %pair zeroinitializer, section "data", align 8
@outside = external global %"odd name"
@label = global ptr blockaddress(@jumps, %there)

@other.name = alias i32 (i32), ptr @choose
@resolved = ifunc void (), ptr @resolver

define internal ptr @resolver() {
  ret ptr @2
}

define internal void @2() #0 {
  store ptr @0, ptr @1
  ret void
}

define linkonce_odr i32 @together(ptr byval(%pair) %pair) comdat {
  %spill = alloca %only.local
  store i64 1, ptr %spill
  %a = load i32, ptr @same.a, !range !0
  %b = load i32, ptr @same.b, !range !1
  %c = load i32, ptr %pair, !tag !3
  %ab = add i32 %a, %b
  %sum = add i32 %ab, %c
  call void @2() #1
  ret i32 %sum
}

define i32 @choose(i32 %0) {
  switch i32 %0, label %6 [
    i32 0, label %2
    i32 1, label %3
    i32 2, label %4
    i32 3, label %5
  ]

2:
  br label %6

3:
  br label %6

4:
  br label %6

5:
  br label %6

6:
  %7 = phi i32 [ 11, %2 ], [ 47, %3 ], [ 5, %4 ], [ 90, %5 ], [ 0, %1 ]
  ret i32 %7
}

define void @jumps(ptr %to) {
entry:
  indirectbr ptr %to, [label %there]

there:
  ret void
}

define void @"throws \22quoted\22 <b>&amp;"(ptr %data, i32 %count) personality ptr @personality {
entry:
  invoke void @may.throw() #1
          to label %loop unwind label %caught

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %slot = getelementptr inbounds i32, ptr %data, i32 %i
  store i32 %i, ptr %slot
  %next = add nuw nsw i32 %i, 1
  %more = icmp slt i32 %next, %count
  br i1 %more, label %loop, label %done, !llvm.loop !4

caught:
  %landed = landingpad { ptr, i32 }
          cleanup
          catch ptr null
  resume { ptr, i32 } %landed

done:
  ret void
}

declare void @may.throw()
declare i32 @personality(...)

attributes #0 = { noinline "note"="has #1 and !2" }
attributes #1 = { cold }
attributes #2 = { "data-section"="tables" }

!notes = !{!3, !6}
!llvm.module.flags = !{!7}

!0 = !{i32 0, i32 10}
!1 = !{i32 0, i32 20}
!2 = !{!"a string with !1", !3}
!3 = !{%only.in.metadata { i16 4 }, ptr @0, ptr @choose}
!4 = distinct !{!4, !5}
!5 = !{!"llvm.loop.mustprogress"}
!6 = distinct !{!6, null}
!7 = !{i32 1, !"wchar_size", i32 4}
