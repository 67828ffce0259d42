//go:build mcheck_mpi

package mpi

/*
#include <mpi.h>
#include <sched.h>
#include <time.h>

// MPI's own waiting keeps a core busy, and would starve any rank that shares it. This yields
// at first, and then sleeps. On a shared core it sleeps at once, since a yield there costs a whole time slice.
static void await(MPI_Request *request) {
	const double eager = 2e-3, slow_yield = 1e-3, calm = 0.1, longest_nap = 1e-3;
	static double shared_until;
	double began = MPI_Wtime();
	for (int done = 0; MPI_Test(request, &done, MPI_STATUS_IGNORE), !done;) {
		double now = MPI_Wtime();
		if (now - began > eager || now < shared_until) {
			double seconds = (now - began) / 4;
			struct timespec nap = {0, 1e9 * (seconds < longest_nap ? seconds : longest_nap) + 1};
			nanosleep(&nap, NULL);
			continue;
		}
		sched_yield();
		if (MPI_Wtime() - now > slow_yield) {
			shared_until = now + calm;
		}
	}
}

static int start(int *rank, int *size) {
	int provided;
	MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &provided);
	MPI_Comm_rank(MPI_COMM_WORLD, rank);
	MPI_Comm_size(MPI_COMM_WORLD, size);
	return provided >= MPI_THREAD_SERIALIZED;
}

static void all_to_all(void *out, void *in, int each) {
	MPI_Request request;
	MPI_Ialltoall(out, each, MPI_BYTE, in, each, MPI_BYTE, MPI_COMM_WORLD, &request);
	await(&request);
}

static void all_to_all_v(void *out, int *out_sizes, int *out_offsets, void *in, int *in_sizes, int *in_offsets) {
	MPI_Request request;
	MPI_Ialltoallv(out, out_sizes, out_offsets, MPI_BYTE, in, in_sizes, in_offsets, MPI_BYTE, MPI_COMM_WORLD, &request);
	await(&request);
}
*/
import "C"

import (
	"encoding/binary"
	"errors"
	"math"
	"runtime"
	"slices"
	"unsafe"
)

func init() { connect = start }

// binding is a world on MPI_COMM_WORLD. Any error of MPI's ends the whole job, which is its default.
//
// Each rank first sends every other a slot: the size of its message, whether it has any
// that is too long for a slot, and else the message. Only long messages take a second collective.
type binding struct {
	rank, size C.int
	end        chan struct{}

	slotsOut, slotsIn []byte
	out, in           buffer
	messages          [][]byte
}

// buffer holds long messages side by side.
type buffer struct {
	bytes          []byte
	sizes, offsets []C.int
}

const slotSize, slotHeader = 128, 5

func start() (world, error) {
	b, threaded := &binding{end: make(chan struct{})}, make(chan bool)
	go func() {
		runtime.LockOSThread() // MPI must end on the thread that it began on
		var rank, size C.int
		ok := C.start(&rank, &size) != 0
		b.rank, b.size = rank, size
		threaded <- ok
		<-b.end
		C.MPI_Finalize()
		close(b.end)
	}()
	if !<-threaded {
		return nil, errors.New("this MPI does not support MPI_THREAD_SERIALIZED, which mcheck needs")
	}
	b.slotsOut, b.slotsIn, b.messages = make([]byte, b.size*slotSize), make([]byte, b.size*slotSize), make([][]byte, b.size)
	return b, nil
}

func (b *binding) Rank() int { return int(b.rank) }
func (b *binding) Size() int { return int(b.size) }

func (b *binding) finalize() {
	b.end <- struct{}{}
	<-b.end
}

func isLong(size int) bool { return size > slotSize-slotHeader }

func (b *binding) AllToAll(out [][]byte) [][]byte {
	var anyLong byte
	if slices.ContainsFunc(out, func(message []byte) bool { return isLong(len(message)) }) {
		anyLong = 1
	}
	b.out.reset()
	for r, message := range out {
		slot := b.slotsOut[r*slotSize:][:slotSize]
		binary.LittleEndian.PutUint32(slot, uint32(len(message)))
		slot[slotHeader-1] = anyLong
		copy(slot[slotHeader:], message)
		copy(b.out.add(len(message)), message)
	}
	C.all_to_all(address(b.slotsOut), address(b.slotsIn), slotSize)
	b.in.reset()
	for r := range b.messages {
		slot := b.slotsIn[r*slotSize:][:slotSize]
		size := int(binary.LittleEndian.Uint32(slot))
		anyLong |= slot[slotHeader-1]
		b.messages[r] = slot[slotHeader:min(slotHeader+size, slotSize)]
		b.in.add(size)
	}
	if anyLong == 0 {
		return b.messages
	}
	C.all_to_all_v(address(b.out.bytes), &b.out.sizes[0], &b.out.offsets[0], address(b.in.bytes), &b.in.sizes[0], &b.in.offsets[0])
	for r, size := range b.in.sizes {
		if size > 0 {
			b.messages[r] = b.in.bytes[b.in.offsets[r]:][:size]
		}
	}
	return b.messages
}

func address(bytes []byte) unsafe.Pointer { return unsafe.Pointer(&bytes[0]) }

// reset leaves one byte, so that the buffer has an address of its own.
func (b *buffer) reset() {
	b.bytes, b.sizes, b.offsets = append(b.bytes[:0], 0), b.sizes[:0], b.offsets[:0]
}

// add makes room for the next message, if it is long.
func (b *buffer) add(size int) (room []byte) {
	if !isLong(size) {
		size = 0
	}
	offset := len(b.bytes)
	if size > math.MaxInt32-offset {
		panic("a round has more than 2 GiB of messages, which is more than MPI can count")
	}
	b.bytes = slices.Grow(b.bytes, size)[:offset+size]
	b.sizes, b.offsets = append(b.sizes, C.int(size)), append(b.offsets, C.int(offset))
	return b.bytes[offset:]
}
