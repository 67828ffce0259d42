#include "textflag.h"

// func prefetch(buckets []unsafe.Pointer, size uintptr)
TEXT ·prefetch(SB), NOSPLIT, $0-32
	MOVD buckets_base+0(FP), R0
	MOVD buckets_len+8(FP), R1
	MOVD size+24(FP), R2
	CBZ R1, done
loop:
	MOVD.P 8(R0), R3
	PRFM (R3), PLDL1KEEP
	PRFM 64(R3), PLDL1KEEP
	ADD R2, R3
	PRFM (R3), PLDL1KEEP
	SUB $1, R1
	CBNZ R1, loop
done:
	RET
