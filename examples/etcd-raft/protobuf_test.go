package main

import (
	"strings"
	"testing"

	pb "go.etcd.io/raft/v3/raftpb"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/known/structpb"

	"mcheck/checker"
	"mcheck/checker/process"
	"mcheck/properties"
)

// The library does not depend on protobuf, so it meets real generated code here.

// Each of these differs from the others by proto.Equal.
func samples() []proto.Message {
	shared, entry := new(uint64(7)), &pb.Entry{Data: []byte("x")}
	return []proto.Message{
		&pb.Message{}, &pb.Message{Term: new(uint64(0))}, &pb.Message{Context: []byte{}}, &pb.Message{Context: []byte{0}},
		&pb.Message{Type: pb.MsgApp.Enum(), Term: shared, Commit: shared, Entries: []*pb.Entry{entry, entry}},
		must(structpb.NewStruct(map[string]any{"a": 1, "b": []any{"c", true, nil}})),
		structpb.NewNumberValue(0), structpb.NewBoolValue(false),
		&descriptorpb.FieldOptions{Packed: new(true)},
	}
}

func TestProtobufsAreMessagesAndState(t *testing.T) {
	type receiver struct{ Last proto.Message }
	instance := must(checker.Model{Name: "protobuf", Build: func(s *checker.Settings) checker.Checkable {
		sys := process.New[proto.Message](s)
		role := process.NewRole(sys, "p", 1, receiver{})
		role.Start(func(p *process.Self[receiver, proto.Message]) {
			m := samples()[p.Choose(len(samples()))]
			if p.Either() {
				must(proto.Marshal(m)) // fills the caches, which are no part of it
			}
			p.Send(0, m)
		})
		role.Receive(func(p *process.Self[receiver, proto.Message], _ process.ID, m proto.Message) { p.State.Last = m })
		for i, sample := range samples() {
			sys.Require(properties.Reachable(string(rune('a'+i)), func(w *process.World) bool { return proto.Equal(role.State(w, 0).Last, sample) }))
		}
		sys.Require(properties.Invariant("true", func(*process.World) bool { return true }))
		return sys
	}}.Configure(nil))
	result := must(instance.Check(t.Context(), checker.Options{}))
	if result.Verdict() != checker.Holds || result.States != 2*len(samples()) {
		t.Fatalf("%s, with %d states", result.Verdict(), result.States)
	}
	for name, want := range map[string]string{"c": `Context=""`, "d": "Context=0x00", "e": `Type=MsgApp, To=none, From=none, Term=7`} {
		if got := result.Property(name).Trace.Messages[0].Value.String(); !strings.Contains(got, want) {
			t.Errorf("%s is not in %s", want, got)
		}
	}
}

func TestAProtobufIsAPlainState(t *testing.T) {
	type state struct {
		Entry pb.Entry
		Hard  *pb.HardState
	}
	instance := must(checker.Model{Name: "plain", Build: func(*checker.Settings) checker.Checkable {
		sys := checker.New(state{Hard: &pb.HardState{}})
		sys.Action("set", checker.Optional, func(s *state) bool { return s.Entry.Data == nil }, func(s *state) { s.Entry.Data = []byte{} })
		sys.Action("fill", checker.Optional, func(s *state) bool { return proto.Size(&s.Entry) == 2 }, func(s *state) { s.Entry.Data = append(s.Entry.Data, 0) })
		sys.Action("clear", checker.Optional, nil, func(s *state) { s.Entry.Reset() })
		sys.Action("term", checker.Optional, func(s *state) bool { return proto.Size(s.Hard) == 0 }, func(s *state) { s.Hard.Term = new(uint64(0)) })
		sys.Require(properties.Invariant("short", func(s *state) bool { return len(s.Entry.Data) <= 1 }))
		return sys
	}}.Configure(nil))
	// The data is unset, empty or one byte, and the term is unset or 0.
	if result := must(instance.Check(t.Context(), checker.Options{})); result.Verdict() != checker.Holds || result.States != 3*2 {
		t.Errorf("%s, with %d states", result.Verdict(), result.States)
	}
}
