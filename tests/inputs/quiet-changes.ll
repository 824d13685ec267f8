; Changes that leave every opcode and operand as it was, or that reach outside their function.

@wide = global [4 x i32] zeroinitializer, align 16
@narrow = internal global <4 x float> zeroinitializer, align 1
@greeting = private constant [7 x i8] c"hello\0A\00"

; Only the store's alignment can change.
define void @alignment(i32 %value) {
  store i32 %value, ptr @wide, align 4
  ret void
}

; The load is aligned already, so only the global can change.
define <4 x float> @raises_global() {
  %value = load <4 x float>, ptr @narrow, align 16
  ret <4 x float> %value
}

; Only the add's flags can change.
define i32 @flags(i8 %small) {
  %wide = zext i8 %small to i32
  %sum = add i32 %wide, 1
  ret i32 %sum
}

; Becomes a call of puts, which takes a new string and a new declaration.
define void @greets() {
  call i32 (ptr, ...) @printf(ptr @greeting)
  ret void
}

; Gains metadata on its branch.
define amdgpu_kernel void @uniform_branch(i1 %flag, ptr addrspace(1) %out) {
entry:
  br i1 %flag, label %write, label %done

write:
  store i32 0, ptr addrspace(1) %out
  br label %done

done:
  ret void
}

declare i32 @printf(ptr, ...)

; A pass on the first of these replaces the cast that both use.
@tile = internal addrspace(3) global [8 x float] undef

define float @first_sharer(i64 %i) {
  %slot = getelementptr float, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i64 %i
  %value = load float, ptr %slot
  ret float %value
}

define float @second_sharer() {
  %value = load float, ptr addrspacecast (ptr addrspace(3) @tile to ptr)
  ret float %value
}
