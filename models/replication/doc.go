// Package replication holds the algorithms that keep copies of an object alike.
package replication
