package backlog

import "context"

// MirrorSession starts a session that hides no project, for the local index, which screens what it shows by itself.
// Its requests count as those of call, unless that is nil. Only a Client makes one, and tools never hold a Client.
func (c *Client) MirrorSession(call *Session, maySend func() error) *Session {
	session := c.Session(Guard{ShowsAll: true, SkipsUnreadable: true, MaySend: maySend})
	if call != nil {
		session.ledger = call.ledger
	}
	return session
}

// Rates returns what Backlog last said of the budgets for reads and for searches. A Limit of 0 means nothing yet.
func (s *Session) Rates() (read, search Rate) {
	return s.client.limiter.read.current(), s.client.limiter.search.current()
}

// OnWrite sets who hears of each request that may have changed Backlog. Call it before the client is used.
func (c *Client) OnWrite(hear func(ctx context.Context, path string)) { c.wrote = hear }
