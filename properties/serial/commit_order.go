package serial

// inCommitOrder reports whether a short history is valid, names no versions, and
// has every pair of conflicting operations in the order of their commits. That
// order is then a serial one. It allocates nothing, and settles most states of
// most models before [Criterion.Judge] is needed.
func (h History) inCommitOrder() bool {
	const longest, mostTransactions = 64, 64
	if len(h) > longest {
		return false
	}
	var ended uint64
	var commit [mostTransactions]uint8 // 1 + its position, or 0
	for i := range h {
		o := &h[i]
		if o.Kind >= ReadVersion || uint(o.Txn) >= mostTransactions || ended>>o.Txn&1 != 0 {
			return false
		}
		if o.Kind == Commit || o.Kind == Abort {
			ended |= 1 << o.Txn
		}
		if o.Kind == Commit {
			commit[o.Txn] = uint8(i + 1)
		}
	}
	for i := range h {
		later := &h[i]
		if later.Kind > Write || commit[later.Txn] == 0 {
			continue
		}
		for j := range i {
			earlier := &h[j]
			if commit[earlier.Txn] > commit[later.Txn] && earlier.Kind <= Write && (earlier.Kind == Write || later.Kind == Write) && earlier.Item == later.Item {
				return false
			}
		}
	}
	return true
}
