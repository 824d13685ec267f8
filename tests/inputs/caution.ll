; On NVPTX, lanes can differ in the values named %differs.*, and in no other. LLVM calls most of the
; others divergent too.
target triple = "nvptx64-nvidia-cuda"

@tile = addrspace(3) global [64 x i32] undef

define ptx_kernel void @halves(ptr %data) {
entry:
  %size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %differs.thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  br label %loop
loop:
  %gap = phi i32 [ %size, %entry ], [ %half, %latch ]
  %differs.works = icmp ult i32 %differs.thread, %gap
  br i1 %differs.works, label %work, label %latch
work:
  store i32 %gap, ptr %data
  call void @llvm.nvvm.bar.warp.sync(i32 -1)
  br label %latch
latch:
  %differs.way = phi i32 [ 0, %loop ], [ 1, %work ]
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %half = lshr i32 %gap, 1
  %more = icmp ne i32 %half, 0
  br i1 %more, label %loop, label %exit
exit:
  %last = add i32 %half, 1
  ret void
}

define ptx_kernel void @calls(i32 %n) {
  %differs.thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %assembled = call i32 asm "mov.u32 $0, %ctaid.y;", "=r"()
  %differs.assembled = call i32 asm "mov.u32 $0, %tid.y;", "=r"()
  %differs.twice = call i32 asm "mov.u32 $0, %ctaid.y; mov.u32 $0, %laneid;", "=r"()
  %differs.clock = call i32 @llvm.nvvm.read.ptx.sreg.clock()
  %least = call i32 @llvm.smin.i32(i32 %block, i32 %n)
  %differs.least = call i32 @llvm.smin.i32(i32 %block, i32 %differs.thread)
  %differs.unseen = call i32 @elsewhere(i32 %block)
  %differs.first = icmp eq i32 %differs.thread, 0
  %ballot = call i32 @llvm.nvvm.vote.ballot.sync(i32 -1, i1 %differs.first)
  %differs.ballot = call i32 @llvm.nvvm.vote.ballot.sync(i32 %differs.thread, i1 true)
  %count = call i32 @llvm.nvvm.barrier.cta.red.popc.aligned.all(i32 0, i1 %differs.first)
  %sum = call i32 @llvm.nvvm.redux.sync.add(i32 %differs.thread, i32 -1)
  %differs.sum = call i32 @llvm.nvvm.redux.sync.add(i32 -1, i32 %differs.thread)
  %broadcast = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 %differs.thread, i32 0, i32 31)
  %differs.groups = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 %differs.thread, i32 0, i32 6175)
  %differs.own = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 %differs.thread, i32 %differs.thread, i32 31)
  ret void
}

define ptx_kernel void @loads(ptr %data, ptr byval([2 x i32]) %copy, i1 %which) {
  %differs.thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %first = load i32, ptr %data
  %differs.place = getelementptr i32, ptr %data, i32 %differs.thread
  %differs.element = load i32, ptr %differs.place
  %shared = load i32, ptr addrspacecast (ptr addrspace(3) @tile to ptr)
  %cell = alloca i32
  store i32 %differs.thread, ptr %cell
  %differs.cell = load i32, ptr %cell
  %either = select i1 %which, ptr %data, ptr %cell
  %differs.either = load i32, ptr %either
  store i32 %differs.thread, ptr %copy
  %differs.copy = load i32, ptr %copy
  %pointer = load ptr, ptr %data
  %differs.beyond = load i32, ptr %pointer
  %differs.atomic = load atomic i32, ptr %cell monotonic, align 4
  %differs.ticket = atomicrmw add ptr %data, i32 1 monotonic
  ret void
}

define i32 @helper(i32 inreg %differs.passed, ptr %differs.pointer) {
  %differs.loaded = load i32, ptr %differs.pointer
  ret i32 %differs.loaded
}

declare i32 @elsewhere(i32)
