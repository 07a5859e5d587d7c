package backlog

import (
	"context"
	"net/http"
	"time"
)

// Sender is a session's right to write. Only a Client makes one, and tools never hold a Client.
type Sender struct{ session *Session }

// Sender returns the right to write in a session. mayWrite is asked just before each request
// leaves, with the project that the request changes, or the zero Project.
func (c *Client) Sender(session *Session, mayWrite func(Project) error) *Sender {
	writing := *session
	writing.mayWrite = mayWrite
	return &Sender{&writing}
}

// Session returns the session that the sender writes in.
func (s *Sender) Session() *Session { return s.session }

// AwaitRoomToWrite waits until the rate limit would let a write leave. It fails at once if that is after ctx's deadline.
func (c *Client) AwaitRoomToWrite(ctx context.Context) error {
	sendAt, _ := c.limiter.update.nextSend()
	if deadline, ok := ctx.Deadline(); ok && time.Until(sendAt) > 0 && sendAt.Add(workAfterWait).After(deadline) {
		return rateLimited(c.limiter.update.current().Reset)
	}
	return sleep(ctx, time.Until(sendAt))
}

// Now returns the time on Backlog's clock, which may be up to a second or so later than this.
// This computer's clock can be wrong, so times in Backlog's replies are compared with this one.
func (c *Client) Now() time.Time { return time.Now().Add(time.Duration(c.clockOffset.Load())) }

func (c *Client) learnClock(reply *http.Response) {
	if date, err := http.ParseTime(reply.Header.Get("Date")); err == nil {
		c.clockOffset.Store(int64(time.Until(date)))
	}
}
