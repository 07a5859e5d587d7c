package proposal

import "maps"

// Clone returns a copy that a Refresh of the original leaves as it is. The two share the Plan, which never changes.
func (p *Proposal) Clone() *Proposal {
	clone := *p
	clone.outcomes, clone.decisions = maps.Clone(p.outcomes), maps.Clone(p.decisions)
	return &clone
}
