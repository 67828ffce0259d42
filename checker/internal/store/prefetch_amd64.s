#include "textflag.h"

// func prefetch(buckets []unsafe.Pointer, size uintptr)
TEXT ·prefetch(SB), NOSPLIT, $0-32
	MOVQ buckets_base+0(FP), SI
	MOVQ buckets_len+8(FP), CX
	MOVQ size+24(FP), DX
	TESTQ CX, CX
	JZ done
loop:
	MOVQ (SI), AX
	PREFETCHT0 (AX)
	PREFETCHT0 64(AX)
	PREFETCHT0 (AX)(DX*1)
	ADDQ $8, SI
	DECQ CX
	JNZ loop
done:
	RET
