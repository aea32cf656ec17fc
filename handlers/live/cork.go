package live

import (
	"bufio"
	"net"
	"net/http"
	"sync"
)

// corked is a connection that can gather several messages into one write. A system call for each socket is most of what an
// event costs, so a Hub that falls behind catches up by itself.
type corked struct {
	net.Conn
	buffers *sync.Pool

	mutex sync.Mutex
	held  *bufio.Writer
}

func newBuffers() *sync.Pool {
	const size = 16 << 10
	return &sync.Pool{New: func() any { return bufio.NewWriterSize(nil, size) }}
}

func (c *corked) Write(data []byte) (int, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.held != nil {
		return c.held.Write(data)
	}
	return c.Conn.Write(data)
}

// Close sends what is held, which may be the reason for closing, unless a write is stuck.
func (c *corked) Close() error {
	if c.mutex.TryLock() {
		defer c.mutex.Unlock()
		if c.held != nil {
			_ = c.held.Flush() // The connection closes either way.
		}
	}
	return c.Conn.Close()
}

// gather sends what write writes together, even if that then fails.
func (c *corked) gather(write func() error) error {
	buffer, _ := c.buffers.Get().(*bufio.Writer)
	defer c.buffers.Put(buffer)
	buffer.Reset(c.Conn)
	c.mutex.Lock()
	c.held = buffer
	c.mutex.Unlock()

	err := write()

	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.held = nil
	if flushed := buffer.Flush(); err == nil {
		err = flushed
	}
	return err
}

// corking hands the upgrader a [corked] connection.
type corking struct {
	http.ResponseWriter
	conn *corked
}

func (c corking) Hijack() (_ net.Conn, buffered *bufio.ReadWriter, err error) {
	c.conn.Conn, buffered, err = http.NewResponseController(c.ResponseWriter).Hijack()
	return c.conn, buffered, err
}
