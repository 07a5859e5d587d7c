package mcp

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	protocol "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"backlog-mcp/mcp/pipeline"
)

const (
	// maxMessageBytes is above tool.MaxArgumentBytes, so that a call that is
	// merely large gets a tool error that its client can match to it.
	maxMessageBytes = 8 << 20
	// Calls wait on Backlog or on the user, so many may be open at once.
	stdioWorkers = 32
	stdioQueue   = 1000
)

// ServeStdio serves one client until its input or ctx ends. Only JSON-RPC is written to out.
func (s *Server) ServeStdio(ctx context.Context, filter pipeline.Filter, in io.Reader, out io.Writer) error {
	if err := s.host.Pipeline.CheckFilter(filter); err != nil {
		return err
	}
	ctx, stop := context.WithCancel(withConnection(ctx, connection{transport: "stdio", filter: filter}))
	defer stop()
	go s.announceChanges(ctx, filter)

	stdio := server.NewStdioServer(s.library)
	server.WithWorkerPoolSize(stdioWorkers)(stdio)
	server.WithQueueSize(stdioQueue)(stdio)
	replies := &lockedWriter{writer: out}
	err := stdio.Listen(ctx, &boundedLines{source: bufio.NewReaderSize(in, 64<<10), replies: replies}, replies)
	if errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}

// boundedLines passes lines on, and itself refuses one that is over
// maxMessageBytes, which the library would hold in memory whatever its size.
type boundedLines struct {
	source  *bufio.Reader
	replies io.Writer
	pending []byte
}

func (b *boundedLines) Read(buffer []byte) (int, error) {
	for len(b.pending) == 0 {
		line, size, err := b.readLine()
		if size == 0 {
			return 0, err
		}
		if size <= maxMessageBytes {
			if len(bytes.TrimSpace(line)) > 0 {
				b.pending = line
			}
			continue
		}
		_, err = fmt.Fprintf(b.replies, `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":"The message is over the limit of %d MB."}}`+"\n",
			protocol.INVALID_REQUEST, maxMessageBytes>>20)
		if err != nil {
			return 0, err
		}
	}
	count := copy(buffer, b.pending)
	b.pending = b.pending[count:]
	return count, nil
}

func (b *boundedLines) readLine() (line []byte, size int, err error) {
	for {
		part, err := b.source.ReadSlice('\n')
		if size += len(part); size <= maxMessageBytes {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, size, err
		}
	}
}

type lockedWriter struct {
	mu     sync.Mutex
	writer io.Writer
}

func (w *lockedWriter) Write(data []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.writer.Write(data)
}
