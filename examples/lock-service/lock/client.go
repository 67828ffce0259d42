package lock

import "context"

// Client asks for the lock, for one goroutine at a time.
type Client struct {
	*node
	phase   string        // idle, waiting, holding or cancelling
	awaited chan struct{} // closed when waiting or cancelling ends
}

// Lock waits for the lock, or else gives up when ctx ends.
func (c *Client) Lock(ctx context.Context) error {
	select {
	case <-c.Acquire():
		return nil
	case <-ctx.Done():
		<-c.Release()
		return ctx.Err()
	}
}

// Acquire asks for the lock, and returns a channel that is closed once the client has it.
func (c *Client) Acquire() <-chan struct{} {
	granted := make(chan struct{})
	c.call(func() {
		c.awaited = granted
		c.step("acquire", "waiting", "ACQUIRE")
	})
	return granted
}

// Release gives up the lock or the request for it, and returns a channel that is closed once the client may ask again.
func (c *Client) Release() <-chan struct{} {
	idle := make(chan struct{})
	c.call(func() {
		if c.phase == "holding" {
			c.step("release", "idle", "RELEASE")
			close(idle)
			return
		}
		c.awaited = idle
		c.step("cancel", "cancelling", "CANCEL")
	})
	return idle
}

// Phase says what the client is doing.
func (c *Client) Phase() (phase string) {
	c.call(func() { phase = c.phase })
	return phase
}

func (c *Client) step(action, phase, kind string) {
	c.phase = phase
	c.log.Info("sent "+kind, "action", action)
	c.send(serverName, kind)
}

func (c *Client) handle(m Message) {
	c.log.Info("handled", "action", "receive", "from", m.From, "message", m.Kind)
	switch {
	case m.Kind == "GRANT" && c.phase == "waiting":
		c.phase = "holding"
		close(c.awaited)
	case m.Kind == "CANCELLED":
		c.phase = "idle"
		close(c.awaited)
	default:
		c.log.Info("ignored a grant that came too late")
	}
}
