package process

import (
	"context"
	"io"
	"sync"
	"time"
)

// Server is a program that answers on its standard output what it is sent on its standard input.
type Server struct {
	input  io.WriteCloser
	output io.Reader
	close  func() error
}

// StartServer starts a command in a process group of its own, as [RunInGroup] does. It runs until it is closed, whatever becomes of ctx.
func StartServer(ctx context.Context, c Command, grace time.Duration) (*Server, error) {
	ctx, stop := context.WithCancel(context.WithoutCancel(ctx))
	cmd := c.prepare(ctx)
	input, err := cmd.StdinPipe()
	if err != nil {
		stop()
		return nil, err
	}
	output, err := cmd.StdoutPipe()
	if err != nil {
		stop()
		return nil, err
	}
	g, err := startGroup(ctx, cmd, grace)
	if err != nil {
		stop()
		return nil, err
	}
	return &Server{input: input, output: output, close: sync.OnceValue(func() error {
		defer stop()
		_ = input.Close() // The server may have gone already.
		deadline := time.AfterFunc(grace, stop)
		defer deadline.Stop()
		return g.wait()
	})}, nil
}

func (s *Server) Read(p []byte) (int, error) { return s.output.Read(p) }

func (s *Server) Write(p []byte) (int, error) { return s.input.Write(p) }

// Close closes the server's input and gives it its grace to exit. After that its group is ended. Close may be called more than once.
func (s *Server) Close() error { return s.close() }
