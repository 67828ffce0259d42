#include "textflag.h"

// func gather(plan []gathering, fields *uint64, low, high uint64) (nonzero uint64)
TEXT ·gather(SB), NOSPLIT, $0-56
	MOVQ plan_base+0(FP), SI
	MOVQ plan_len+8(FP), CX
	MOVQ fields+24(FP), DI
	MOVQ low+32(FP), R8
	MOVQ high+40(FP), R9
	XORQ R10, R10
	TESTQ CX, CX
	JZ done
loop:
	PEXTQ (SI), R8, AX
	PEXTQ 8(SI), R9, BX
	MOVL 16(SI), DX
	SHLXQ DX, BX, BX
	MOVL 20(SI), DX
	ORQ BX, AX
	MOVQ AX, (DI)(DX*8)
	CMOVQNE 24(SI), AX
	ORQ AX, R10
	ADDQ $32, SI
	DECQ CX
	JNZ loop
done:
	MOVQ R10, nonzero+48(FP)
	RET
