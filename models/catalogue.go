// Package models is the catalogue of algorithms that mcheck ships. Each is
// written with the public API alone, as a user's model would be.
package models

import (
	"mcheck/checker"
	"mcheck/models/agreement"
	"mcheck/models/clocks"
	"mcheck/models/commit"
	"mcheck/models/elections"
	"mcheck/models/exclusion"
	"mcheck/models/locks"
	"mcheck/models/replication"
	"mcheck/models/snapshots"
	"mcheck/models/transactions"
)

// All returns the catalogue, in the order in which a course meets it.
func All() []checker.Model {
	return []checker.Model{
		// Mutual exclusion.
		exclusion.Attempt1,
		exclusion.Attempt3,
		exclusion.Attempt3a,
		exclusion.Attempt4,
		exclusion.Attempt3Retry,
		exclusion.TimestampRetry,
		exclusion.Lamport,
		exclusion.RicartAgrawala,
		exclusion.Central,
		exclusion.TokenRing,
		exclusion.Majority,

		// Elections.
		elections.Bully,
		elections.Ring,

		// Time.
		clocks.ClockDrift,
		clocks.MakeSkew,
		clocks.Cristian,
		clocks.Berkeley,
		clocks.ClockAveraging,
		clocks.AtMostOnce,
		clocks.LamportClocks,
		clocks.VectorClocks,
		clocks.TotalOrderMulticast,
		clocks.ReplicatedAccount,

		// Global state.
		snapshots.Cuts,
		snapshots.ChandyLamport,
		snapshots.TerminationDetection,

		// Transactions.
		transactions.FlightBooking,
		transactions.WriteAheadLog,
		transactions.Schedules,
		transactions.TwoPhaseLocking,
		transactions.TimestampOrdering,
		transactions.SnapshotIsolation,

		// Agreement.
		commit.TwoPhase,
		commit.Paxos,
		agreement.Paxos,

		// Replication.
		replication.ABD,
		replication.Raft,

		// Locks.
		locks.Peterson,
		locks.LeaseLock,
	}
}
